/* diff.h - the hunks of a unified diff between two texts. */
#ifndef FILES_DIFF_H
#define FILES_DIFF_H

#include <tenon/tenon.h>

/* Each text is below 4 GiB. Stops soon after `out` has more than `enough` bytes. Without memory,
 * `out` has failed. */
void files_diff(tenon_string old, tenon_string fresh, size_t enough, tenon_buffer *out);

#endif
