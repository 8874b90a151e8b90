/* fault.h - what can go wrong in the store, and the words for it. */
#ifndef STORE_FAULT_H
#define STORE_FAULT_H

#include "content/hash.h"

enum { STORE_MAX_BLOB = 32 << 20 };

/* Each comment names the details that the fault fills in. */
enum store_fault {
    STORE_OK,

    /* The request */
    STORE_NOT_A_HASH,       /* argument, text */
    STORE_BAD_BASE64,       /* argument */
    STORE_BLOB_TOO_LARGE,   /* argument */
    STORE_NO_SUCH_BLOB,     /* hash */
    STORE_PAST_THE_END,     /* size: the blob's */
    STORE_PIECE_TOO_LARGE,  /* size: the blob's */
    STORE_NO_SUCH_REVISION, /* text, and argument unless it was reached as a parent */
    STORE_NOT_A_REVISION,   /* hash, and argument likewise */
    STORE_NEEDS_SUBJECT,
    STORE_OTHER_SUBJECT, /* hash, text: a parent and its subject */
    STORE_NEEDS_SNAPSHOT,
    STORE_LAST_GENERATION,
    STORE_REVISION_TOO_LARGE,
    STORE_LOCK_TOO_DEEP,
    STORE_CONFLICT, /* heads */

    /* The store */
    STORE_CORRUPT_BLOB, /* hash */
    STORE_WRONG_HEADS,  /* text: the subject */
    STORE_DAMAGED,      /* path, text */
    STORE_FOREIGN,      /* path */
    STORE_TOO_NEW,      /* path */
    STORE_UNUSABLE,     /* path, text, and cause unless it is 0 */
    STORE_NO_SQLITE,    /* text */
    STORE_NO_PLACE,
    STORE_READ_ONLY,

    /* A folder of blobs */
    STORE_CANNOT_READ,     /* path, cause */
    STORE_CANNOT_WRITE,    /* path, cause */
    STORE_FILE_UNREADABLE, /* path, hash, cause */
    STORE_FILE_TOO_LARGE,  /* path, hash */
    STORE_FILE_MISNAMED,   /* path, hash */

    STORE_NO_MEMORY,
    STORE_STOPPED,
};

/* What it points to is constant, or belongs to the store, the job or the request. */
typedef struct store_error {
    enum store_fault fault;
    int cause; /* an errno */
    const char *argument, *path;
    tenon_string text;
    size_t size;
    store_hash hash;
    store_hashes heads;
} store_error;

#define STORE_ERROR(...) ((store_error){.fault = __VA_ARGS__})
#define STORE_FINE STORE_ERROR(STORE_OK)

/* Returns from the function if `expression` gives an error. */
#define STORE_TRY(expression)                                                                      \
    do {                                                                                           \
        store_error tried = (expression);                                                          \
        if (tried.fault)                                                                           \
            return tried;                                                                          \
    } while (0)

static inline store_error store_hash_argument(const char *argument, tenon_string text,
                                              store_hash *hash) {
    if (store_hash_parse(text, hash))
        return STORE_FINE;
    return STORE_ERROR(STORE_NOT_A_HASH, .argument = argument, .text = text);
}

/* How a run of appends went. */
static inline store_error store_appended(const tenon_buffer *buffer) {
    return STORE_ERROR(buffer->failed ? STORE_NO_MEMORY : STORE_OK);
}

/* The hashes that were appended to `buffer`, and nothing else was. */
static inline store_error store_hashes_in(const tenon_buffer *buffer, store_hashes *hashes) {
    *hashes = (store_hashes){(const store_hash *)buffer->data, buffer->size / sizeof(store_hash)};
    return store_appended(buffer);
}

tenon_result store_explain(tenon_call *call, store_error error);
TENON_ERROR_RENDERER(store_explain, store_error, error.fault != STORE_OK);

/* What a command has got through. It reports each problem and goes on. */
typedef struct store_tally {
    size_t done;     /* blobs that were added, written, or found sound */
    size_t present;  /* blobs that were there already */
    size_t problems; /* how many were reported */
} store_tally;

void store_report(tenon_call *call, store_tally *tally, store_error problem);

#endif
