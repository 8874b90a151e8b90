/* storage.h - the store itself: all that can be asked of it, with no word of MCP.
 *
 * Any thread may ask, and any number of processes may share the file. An operation that fails
 * stores nothing, and one that returns STORE_OK is on the disk. Hashes come in as text in any
 * spelling; text whose data is NULL was not given.
 */
#ifndef STORE_STORAGE_H
#define STORE_STORAGE_H

#include "fault.h"
#include "media.h"

enum { STORE_MAX_BLOB = 32 << 20 };

/* Touches no file. `path` is borrowed, and is NULL if there is nowhere to keep a store. */
struct store *store_create(const char *path, bool read_only);
void store_free(struct store *store);

/* One operation, and what it needs of whoever asked for it. */
typedef struct store_job {
    struct store *store;
    tenon_buffer *memory; /* empty at first; holds the answer, or an error's details */
    size_t room;          /* a list ends soon after its text would pass this many bytes */
    void *caller;
    bool (*should_stop)(void *caller);
    void (*progress)(void *caller, size_t done, size_t total);
    void (*report)(void *caller, store_error problem); /* one that the work goes on after */
} store_job;

/* Blobs */

store_error store_put(store_job job, tenon_string content, store_hash *hash);

typedef struct store_range {
    enum store_extent { STORE_NO_CONTENT, STORE_WHOLE, STORE_PART } extent;
    uint64_t offset, length; /* of a part */
} store_range;

typedef struct store_piece {
    size_t blob_size;
    store_media media;
    enum store_extent extent;
    size_t offset; /* in text, both ends move on to the start of a character */
    tenon_string bytes;
} store_piece;

store_error store_get(store_job job, tenon_string hash, store_range range, store_piece *piece);

typedef struct store_page {
    tenon_string after;
    int64_t limit; /* 0 for none */
} store_page;

store_error store_list(store_job job, store_page page, store_hashes *hashes);

/* Subjects */

typedef struct store_texts {
    const tenon_string *items;
    size_t count;
} store_texts;

typedef struct store_draft {
    store_texts parents;
    tenon_string subject, snapshot; /* each is inherited, if it can be and is not given */
    bool archived;
    json_t *lock;                      /* or NULL */
    const store_texts *expected_heads; /* or NULL */
} store_draft;

store_error store_commit(store_job job, const store_draft *draft, store_hash *hash);
store_error store_heads(store_job job, tenon_string subject, store_hashes *heads);
store_error store_history(store_job job, tenon_string start, int64_t limit, store_hashes *steps);

/* These two answer in JSON. */
store_error store_subjects(store_job job, bool archived, store_page page, tenon_string *names);
store_error store_describe(store_job job, tenon_string hash, tenon_string *summary);

/* The whole store. Each reports its problems and goes on, unless the store cannot be used. */

typedef struct store_tally {
    size_t done;     /* blobs that were added, written, or found sound */
    size_t present;  /* blobs that were there already */
    size_t problems; /* how many were reported */
} store_tally;

store_error store_import(store_job job, const char *folder, store_tally *tally);
store_error store_export(store_job job, const char *folder, store_tally *tally);
store_error store_check(store_job job, store_tally *tally);

static inline void store_report(const store_job *job, store_tally *tally, store_error problem) {
    tally->problems++;
    job->report(job->caller, problem);
}

#endif
