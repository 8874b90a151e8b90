/* answer.h - answers within the cap on results. */
#ifndef FILES_ANSWER_H
#define FILES_ANSWER_H

#include "target.h"

/* A glob that lasts as long as the call. */
tenon_result files_glob(tenon_call *call, const char *pattern, const tenon_glob **glob);

/* Drops what lies past the cap, by whole lines if it can. Returns whether it dropped anything. */
bool files_fit(tenon_call *call, tenon_buffer *text);

/* Ends a text that files_fit has cut with the line that says so. */
void files_note_cut(tenon_call *call, tenon_buffer *text, const char *advice);

/* The text as a result, within the cap. `advice` says how to get what was cut. */
tenon_result files_answer(tenon_call *call, tenon_buffer *text, const char *advice);

/* The text of a success. Make it before changing the disk, as making it can fail. */
tenon_result files_success(tenon_call *call, const char *format, ...) TENON_PRINTF(2, 3);

#endif
