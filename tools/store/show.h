/* show.h - what several tools say. An answer that would pass --max-result is refused, never cut.
 */
#ifndef STORE_SHOW_H
#define STORE_SHOW_H

#include "fault.h"

/* `advice` says how to get what is too long. */
tenon_result store_show_text(tenon_call *call, tenon_string text, const char *advice);
tenon_result store_show_hashes(tenon_call *call, store_hashes hashes, const char *advice);

/* `limit`, or if that is 0 or more than fit, just too many hashes for one answer. */
int64_t store_line_limit(const tenon_call *call, int64_t limit);

/* As in "3 blobs imported, 0 already there, 1 problem". */
tenon_result store_show_copied(tenon_call *call, const char *verb, store_tally tally);
const char *store_counted(tenon_call *call, size_t count, const char *noun);

#endif
