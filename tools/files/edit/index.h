/* index.h - lets each of many edits search and move only a small part of a document.
 *
 * The document is cut into pieces. A gram is eight bytes in a row, and for each gram within a line
 * of any oldText the index knows the first and the last piece that it has been seen in. A match
 * holds all the grams of its oldText, which pins it down.
 *
 * Call expect for each oldText, then begin, then narrow and update for each edit, and then end.
 * Between begin and end the document holds only the part that narrow last chose.
 */
#ifndef FILES_INDEX_H
#define FILES_INDEX_H

#include "document.h"

/* Starts as {0}, and until it has begun leaves the document whole. */
struct index {
    tenon_buffer expected; /* grams, until it begins */
    struct gram *grams;
    unsigned slot_bits;
    struct document *pieces;
    size_t count;
    size_t start, end; /* the pieces that the document holds */
};

void files_index_expect(struct index *index, tenon_string old);
void files_index_begin(struct index *index, struct document *document);

/* Has the document hold every match of `old`, with the whole of their lines. */
void files_index_narrow(struct index *index, tenon_string old, struct document *document);
void files_index_update(struct index *index, struct document *document, struct splice splice);

/* Makes the document whole again, and leaves the index as {0}. */
void files_index_end(struct index *index, struct document *document);
void files_index_free(struct index *index);

#endif
