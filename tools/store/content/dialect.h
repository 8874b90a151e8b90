/* dialect.h - recognizing the JSON objects that have a meaning: revisions, locks and notes.
 *
 * These rules decide which blobs make up a subject, so they are part of the file's format.
 */
#ifndef STORE_DIALECT_H
#define STORE_DIALECT_H

#include "fault.h"

#define STORE_REVISION_DIALECT "vnd.fjs.revision"
#define STORE_MAX_GENERATION ((INT64_C(1) << 53) - 1)
enum { STORE_MAX_DOCUMENT = 128 << 10 };

/* Its hashes are references, as they were written. */
typedef struct store_revision {
    json_t *document; /* owns the rest; NULL if the blob is no revision */
    tenon_string subject, snapshot;
    json_t *parents;
    json_t *lock; /* or NULL */
    int64_t generation;
    bool archived;
} store_revision;

/* Fails only for lack of memory. */
store_error store_revision_parse(tenon_string bytes, store_revision *revision);
void store_revision_free(store_revision *revision);

/* Sets `mime_type` if the bytes are in a dialect, and else leaves it. */
store_error store_dialect_type(tenon_string bytes, const char **mime_type);

#endif
