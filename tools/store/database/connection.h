/* connection.h - the store's file: finding it, making it, and a transaction on it.
 *
 * A process has one connection, which its threads use in turn. In WAL mode no other process makes
 * a reader wait, so a turn is short. The file is looked at anew for each transaction: it may have
 * been made, replaced, or upgraded by a later release since the last. An operation that fails
 * stores nothing, and one that succeeds is on the disk.
 */
#ifndef STORE_CONNECTION_H
#define STORE_CONNECTION_H

#include "content/type.h"
#include "idle.h"

/* A verified copy of a blob that is being read part by part. */
struct store_cached {
    store_hash hash;
    store_type type; /* its mime_type is NULL in a free slot */
    tenon_buffer bytes;
};

enum store_access {
    STORE_INSPECT, /* never commits, and even its closing leaves the file as it is */
    STORE_READ,
    STORE_WRITE,
};

struct store {
    const char *path;
    bool read_only;

    uv_mutex_t turn; /* held from store_begin to store_end; guards the rest */
    store_sql sql;
    store_idle idle;
    enum store_access access; /* of the transaction */
    tenon_file_info file;     /* as last seen */
    int64_t data_version;     /* SQLite's count of other connections' commits, as last seen */
    bool recognized;          /* the file is a store, and has not changed since that was found */
    bool in_wal_mode;         /* a write on this connection has made sure of it */
    bool uses_log;            /* the transaction writes to it, or is the first to find it in use */
    bool may_checkpoint;      /* closing may move the log into the file */
    struct store_cached cached[2]; /* the latest first; dropped whenever the file changes */
};

/* Touches no file. `path` is absolute and borrowed, or NULL if there is nowhere to keep a store. */
struct store *store_create(const char *path, bool read_only);
void store_free(struct store *store);

/* The toolset's state. The store guards itself, so readers may share it. */
struct store_state {
    struct store *store;
};

/* One call's use of the store. */
typedef struct store_job {
    struct store *store;
    tenon_call *call;
    tenon_buffer *memory; /* empty at first; holds the answer, or an error's details */
} store_job;

static inline store_job store_job_for(tenon_call *call, const struct store_state *state) {
    return (store_job){state->store, call, tenon_call_buffer(call)};
}

/* Waits for a busy file until the job should stop. Where there is no store yet, a write makes one,
 * and any other transaction finds no rows. Unless this fails, store_end must follow. */
store_error store_begin(const store_job *job, enum store_access access);

/* Commits if `outcome` is fine, and else rolls back. Returns what became of the transaction: a
 * failure of SQLite comes before the `outcome` that it led to. */
store_error store_end(const store_job *job, store_error outcome);

/* The error for damage of which SQLite says no more. */
store_error store_damaged(const struct store *store);

#endif
