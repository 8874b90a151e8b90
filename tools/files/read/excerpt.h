/* excerpt.h - a file's text, or some of its lines, in memory bounded by the cap. */
#ifndef FILES_EXCERPT_H
#define FILES_EXCERPT_H

#include "answer.h"
#include "state.h"

/* What to read. A number that is 0 is absent. */
struct selection {
    const char *path, *encoding;
    uint64_t head, tail, offset, limit, column;
};

/* A place in a text, counted from 1. */
struct position {
    uint64_t line, column;
};

/* Appends the selection, as far as the cap allows, and records that it was shown. `*next` becomes
 * the first character that is left out for the cap's sake, or zero. */
tenon_result files_read_excerpt(tenon_call *call, const struct files_state *state,
                                const struct selection *selection, tenon_buffer *out,
                                struct position *next);

#endif
