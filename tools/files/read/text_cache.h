/* text_cache.h - the text of documents, kept on the disk so that a search converts each once.
 *
 * The cache lies within the journal's folder, and so is as private and as hidden. It never fails a
 * call: what it cannot keep is converted again. Any thread or process may use it.
 */
#ifndef FILES_TEXT_CACHE_H
#define FILES_TEXT_CACHE_H

#include "document/document.h"

#include <stdatomic.h>

/* For one call. Set the journal's path, which may be NULL, and zero the rest. */
struct text_cache {
    const char *journal_path;
    atomic_size_t added; /* bytes */
};

/* The same request for every tool, so that their line numbers agree. */
struct document_request files_document_request(tenon_file file, tenon_string head);

/* A text that the cache has, or else what document_read gives. */
int files_recall_document(const tenon_call *call, const struct text_cache *cache,
                          const struct document_request *request, struct document_text *text,
                          tenon_error *error);

/* The same, but it adds to the cache, which also remembers the files that cannot be read. With no
 * `seconds` in the request it only looks there, and fails with ETIMEDOUT if the text is missing. */
int files_learn_document(const tenon_call *call, struct text_cache *cache,
                         const struct document_request *request, struct document_text *text,
                         tenon_error *error);

/* If anything was added, removes what is too old, and the oldest of what is too much. */
void files_trim_text_cache(struct text_cache *cache);

void files_empty_text_cache(const char *journal_path);

#endif
