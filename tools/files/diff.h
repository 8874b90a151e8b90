/* diff.h - the hunks of a unified diff between two texts. */
#ifndef FILES_DIFF_H
#define FILES_DIFF_H

#include <tenon/tenon.h>

/* Each text is below 4 GiB. Stops soon after `out` has more than `enough` bytes. Without memory,
 * `out` has failed. */
void files_diff(tenon_string old, tenon_string fresh, size_t enough, tenon_buffer *out);

/* The same without comparing: all of `old` is removed, and all of `fresh` added. */
void files_diff_rewrite(tenon_string old, tenon_string fresh, size_t enough, tenon_buffer *out);

/* The line of an old text that a line of a new one stands for: the same line, or else the one in
 * its place, or for a line that was only added, the one before. */
struct origin {
    uint32_t line; /* from 0 */
    bool same;
};

/* Appends a struct origin for each line of `fresh`. Without memory, `origins` has failed. */
void files_diff_origins(tenon_string old, tenon_string fresh, tenon_buffer *origins);

#endif
