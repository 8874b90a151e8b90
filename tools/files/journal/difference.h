/* difference.h - the diff that a record carries, since neither version may be at hand later. */
#ifndef FILES_DIFFERENCE_H
#define FILES_DIFFERENCE_H

#include "target.h"

/* Of a file to compare, and of the hunks that are kept. */
enum { FILES_MAX_COMPARED = 4 << 20, FILES_MAX_RECORDED_DIFF = 64 << 10 };

/* The hunks from one content of `target` to another, or a line in brackets that says why there are
 * none. A content that was not read has no data. Nothing of a secret is recorded. */
tenon_string files_difference(const struct target *target, tenon_string old, tenon_string fresh);

/* Loads an open file for the above, if it has at most `limit` bytes and can be read. */
tenon_string files_load_to_compare(tenon_call *call, tenon_file file, size_t limit);

/* The diff that takes `diff` back. */
tenon_string files_reverse_difference(tenon_call *call, tenon_string diff);

#endif
