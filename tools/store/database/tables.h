/* tables.h - the rows that blobs and revisions become. All of this runs inside a transaction. */
#ifndef STORE_TABLES_H
#define STORE_TABLES_H

#include "connection.h"
#include "content/dialect.h"

/* Stores a blob, or repairs it, along with its effect on heads. `added` may be NULL; it tells
 * whether the right bytes were not there before. */
store_error store_insert(store_sql *sql, const store_hash *hash, tenon_string bytes, bool *added);

/* If the blob is a revision, brings its subject's heads up to date. Revisions may come in any
 * order, and more than once. */
store_error store_index(store_sql *sql, const store_hash *hash, tenon_string bytes);

/* Gives bytes that have just been hashed, and that last until the next load. */
store_error store_load(store_sql *sql, const store_hash *hash, tenon_string *bytes);

/* Errors name `argument`, and keep their details in the job's memory. */
store_error store_load_revision(const store_job *job, const char *argument, tenon_string reference,
                                store_hash *hash, store_revision *revision);

/* Puts the hashes that a query finds in the job's memory, in place of what it held. */
store_error store_collect(const store_job *job, sqlite3_stmt *query, store_hashes *hashes);

/* All of them, ascending, in the job's memory. */
store_error store_load_heads(const store_job *job, tenon_string subject, store_hashes *heads);

/* If damage has stopped a step of a command, reports it: the next step may get further. */
void store_survive_damage(const store_job *job, store_tally *tally);

/* Calls `visit` for every sound blob that can be reached, and reports every corrupt one. */
typedef store_error store_visitor(void *context, const store_hash *hash, tenon_string bytes);
store_error store_each_blob(const store_job *job, store_tally *tally, store_visitor *visit,
                            void *context);

#endif
