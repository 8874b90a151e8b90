/* sql.h - running statements on one SQLite connection.
 *
 * The first failure sticks, and from then on every query has no rows. So a run of statements needs
 * one check, at its end.
 */
#ifndef STORE_SQL_H
#define STORE_SQL_H

#include "content/hash.h"
#include "sqlite/sqlite.h"

typedef struct store_sql {
    sqlite3 *db; /* while it is NULL, every query has no rows */
    int failure; /* a primary result code */
    int cause;   /* the errno behind it, or 0 */
    size_t prepared_count;
    struct store_prepared {
        const char *text;
        sqlite3_stmt *statement;
    } prepared[40];
} store_sql;

/* A parameter. Its bytes are borrowed until the query's last row has been read. */
typedef struct store_value {
    const void *bytes; /* NULL for a number */
    int64_t number;    /* or how many bytes */
} store_value;

static inline store_value sql_number(int64_t number) {
    return (store_value){NULL, number};
}

static inline store_value sql_bytes(tenon_string bytes) {
    return (store_value){bytes.size ? bytes.data : "", (int64_t)bytes.size};
}

static inline store_value sql_hash(const store_hash *hash) {
    return (store_value){hash->bytes, STORE_HASH_BYTES};
}

/* Starts a query, with one value for each parameter. `text` must be a constant: it is compiled
 * once, and known by its address from then on. */
sqlite3_stmt *store_sql_query(store_sql *sql, const char *text, const store_value *values);
bool store_sql_next(store_sql *sql, sqlite3_stmt *query);

/* Runs a statement, and returns it at its first row, or NULL if it has none. */
sqlite3_stmt *store_sql_run(store_sql *sql, const char *text, const store_value *values);

#define SQL_QUERY(sql, text, ...) store_sql_query(sql, text, (const store_value[]){__VA_ARGS__})
#define SQL_RUN(sql, text, ...) store_sql_run(sql, text, (const store_value[]){__VA_ARGS__})

/* The first column of the first row, or 0. */
int64_t store_sql_number(store_sql *sql, const char *text);

/* The first column of the current row. Bytes last until the query moves on or starts again. */
tenon_string store_sql_bytes(store_sql *sql, sqlite3_stmt *row);
store_hash store_sql_hash(store_sql *sql, sqlite3_stmt *row);

/* Runs statements that are not worth keeping. */
void store_sql_script(store_sql *sql, const char *text);

/* Notes a result code, and returns whether all is still well. */
bool store_sql_note(store_sql *sql, int code);

/* Takes back a failure that is a damaged page, as others may well be whole. Returns whether it was.
 */
bool store_sql_forgive_damage(store_sql *sql);

/* Ends the open transaction, if any: with a commit if that is asked for and all is well. */
void store_sql_finish(store_sql *sql, bool commit);

void store_sql_close(store_sql *sql);

#endif
