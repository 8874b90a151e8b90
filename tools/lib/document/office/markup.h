/* markup.h - the little of Markdown that documents are written in.
 *
 * Text is not escaped but in a table's cell, so that a search finds it as its author typed it.
 */
#ifndef TENON_LIB_MARKUP_H
#define TENON_LIB_MARKUP_H

#include <tenon/tenon.h>

/* Leaves a blank line at the end, unless nothing has been written. */
void document_begin_block(tenon_buffer *out);

/* Appends a text without the blanks around it. Each run of line breaks within becomes `between`. */
void document_put_joined(tenon_buffer *out, tenon_string text, const char *between);

/* A row is its cells and its end, which adds empty ones up to `width`. */
void document_put_cell(tenon_buffer *out, tenon_string text);
void document_end_row(tenon_buffer *out, size_t cells, size_t width);

/* The line under a table's first row. */
void document_put_rule(tenon_buffer *out, size_t width);

/* Makes a link of what was appended from `start` on, unless either is empty. */
void document_make_link(tenon_buffer *out, size_t start, const char *address);

/* Stands in for a picture that has a description. */
void document_put_picture(tenon_buffer *out, const char *description);

/* Frees a buffer that helped to write `out`, which takes on its failure. */
void document_free_helper(tenon_buffer *out, tenon_buffer *helper);

#endif
