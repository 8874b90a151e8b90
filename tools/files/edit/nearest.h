/* nearest.h - what an oldText that matches nowhere was probably meant to match. */
#ifndef FILES_NEAREST_H
#define FILES_NEAREST_H

#include <tenon/tenon.h>

/* Both texts are valid UTF-8 with LF alone. Gives the lines of `text` that are most like `old`, or
 * of long lines a part; its size is 0 if none are much like it. Linear in time. False without
 * memory. */
bool files_nearest(tenon_string text, tenon_string old, tenon_string *nearest);

/* Appends a sentence for each of the first few characters that `one` has and `other` lacks, and
 * that a reader would overlook or take for something in `other`. */
void files_name_lookalikes(tenon_buffer *out, const char *name, tenon_string one,
                           const char *other_name, tenon_string other);

#endif
