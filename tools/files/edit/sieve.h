/* sieve.h - where in a text each of many edits can match, so that few need search all of it.
 *
 * Every oldText is cut into short grams, with blanks left out so that they hold for a tolerant
 * match too. One pass over the text notes where each gram first and last occurs, and what an edit
 * puts in is noted likewise. A match holds all the grams of its oldText, which pins it down.
 */
#ifndef FILES_SIEVE_H
#define FILES_SIEVE_H

#include "arguments.h"

/* A zeroed one rules nothing out. */
struct sieve {
    struct gram *grams;
    unsigned slot_bits, shift;
    size_t gram_size;
    size_t grown, shrunk; /* in all, so no byte has moved further than this since it was noted */
};

struct span {
    size_t start, end;
};

/* Stays zeroed where it would not pay, and without memory. */
void files_sieve_begin(struct sieve *sieve, const struct files_edit_args *args, tenon_string text);
void files_sieve_free(struct sieve *sieve);

/* Whole lines of `text` that hold every match of `old`, which is one of the edits' oldText. */
struct span files_sieve_narrow(const struct sieve *sieve, tenon_string text, tenon_string old);

/* Notes that the `fresh` part of `text` has taken the place of `removed` bytes. */
void files_sieve_update(struct sieve *sieve, tenon_string text, struct span fresh, size_t removed);

#endif
