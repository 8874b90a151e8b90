/* document.h - a text that is being edited.
 *
 * Matching wants CRLF to count as LF, and writing wants each ending back as it was. So the text is
 * kept with LF alone, beside a flag for each byte that says whether a CR stood before it.
 */
#ifndef FILES_DOCUMENT_H
#define FILES_DOCUMENT_H

#include <tenon/tenon.h>

/* Starts as {0}. Without memory, `text` has failed. */
struct document {
    tenon_buffer text;
    tenon_buffer had_cr; /* as long as the text, or empty if it had no CRLF */
};

/* `removed` bytes at `start` have given way to `added` others. */
struct splice {
    size_t start, removed, added;
};

static inline tenon_string files_document_text(const struct document *document) {
    return (tenon_string){document->text.data ? document->text.data : "", document->text.size};
}

/* With `cr_lines`, a CR alone is read as LF too, and LF is written as CR. */
void files_document_read(struct document *document, tenon_string text, bool cr_lines);
void files_document_write(const struct document *document, bool cr_lines, tenon_buffer *out);
void files_document_free(struct document *document);

/* Appends the part of `from` between `start` and `end`. */
void files_document_copy(struct document *to, const struct document *from, size_t start,
                         size_t end);

/* Puts `middle` in place of what `splice` removes. */
void files_document_splice(struct document *document, struct splice splice,
                           const struct document *middle);

/* Appends `count` bytes of one value. */
void files_repeat(tenon_buffer *buffer, char byte, size_t count);

#endif
