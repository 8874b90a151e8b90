/* preamble.h - moves the menus that come before a page's text to its end.
 *
 * Many are not marked as navigation, and only their links give them away. That is a guess, so
 * nothing is dropped for it.
 */
#ifndef TENON_MARKDOWN_PREAMBLE_H
#define TENON_MARKDOWN_PREAMBLE_H

#include "prose.h"

/* A place between two blocks, and the bytes of text before it. */
struct preamble_mark {
    size_t offset, linked, plain;
};

/* Starts as {.prose, .title}. A mark that was not met is all zero. */
struct preamble {
    struct prose *prose;
    tenon_string title; /* empty if there is none */
    struct preamble_mark now, block;
    struct preamble_mark heading;   /* the latest */
    struct preamble_mark headline;  /* the heading that repeats most of the title */
    struct preamble_mark paragraph; /* the first long one, or the heading just before it */
    size_t headline_size;
    bool has_paragraph;
};

/* The writer reports each of these as it comes. A heading is reported once it is written. */
void markdown_preamble_note_block(struct preamble *preamble);
void markdown_preamble_note_text(struct preamble *preamble, const char *text);
void markdown_preamble_note_heading(struct preamble *preamble, tenon_string words);

/* Moves what lies between `start` and the page's text, if much of it is links. */
void markdown_preamble_move(const struct preamble *preamble, size_t start, tenon_buffer *scratch);

#endif
