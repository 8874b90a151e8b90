/* excerpt.h - a file's text, or some of its lines, in memory bounded by the cap. */
#ifndef FILES_EXCERPT_H
#define FILES_EXCERPT_H

#include "answer.h"

/* Which lines to read. 0 is absent. */
struct lines {
    uint64_t head, tail, offset, limit;
};

/* Appends the chosen lines, as far as the cap allows. `*next` becomes the first line that is left
 * out for its sake, or 0. */
tenon_result files_read_lines(tenon_call *call, const char *path, const char *encoding,
                              struct lines lines, tenon_buffer *out, uint64_t *next);

#endif
