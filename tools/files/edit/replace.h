/* replace.h - applying edits to a text.
 *
 * Matching wants CRLF to count as LF, and writing wants each ending back as it was. So the text is
 * kept with LF alone, beside a flag for each byte that says whether a CR stood before it.
 */
#ifndef FILES_REPLACE_H
#define FILES_REPLACE_H

#include "sieve.h"

struct document {
    tenon_buffer text;
    tenon_buffer had_cr; /* as long as the text, or never allocated if it had no CRLF */
    struct sieve sieve;  /* optional; files_replace keeps it up to date */
};

/* Without memory these leave a buffer that has failed. */
void files_document_read(struct document *document, tenon_string text);
void files_document_write(const struct document *document, tenon_buffer *out);
void files_document_free(struct document *document);

enum replaced {
    REPLACED,
    REPLACE_NO_MATCH,
    REPLACE_SEVERAL, /* `*count` says how many */
    REPLACE_TOO_LARGE,
    REPLACE_NO_MEMORY,
};

/* oldText is not empty. */
enum replaced files_replace(struct document *document, const struct files_change *change,
                            size_t *count);

#endif
