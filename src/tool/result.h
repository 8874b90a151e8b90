/* result.h - results that the core makes, and results as text for another process or the cache. */
#ifndef TENON_TOOL_RESULT_H
#define TENON_TOOL_RESULT_H

#include <tenon/tenon.h>

/* What starts the message of a call that went wrong; it takes the tool's name. */
#define TENON_FAILURE_FORMAT "Tool call '%s' failed with error: "

/* What ends the message of a call whose result was lost. Empty unless the tool writes. */
#define TENON_MAY_HAVE_ACTED " It may have taken effect: check before repeating it."
static inline const char *tenon_caveat_for(const tenon_tool *tool) {
    return tool->effect == TENON_WRITES ? TENON_MAY_HAVE_ACTED : "";
}

/* TENON_FAILURE_FORMAT, and then the message. */
tenon_result tenon_result_error(tenon_call *call, tenon_outcome outcome, const char *format, ...)
    TENON_PRINTF(3, 4);

/* Appends one line of JSON, without its ending. Problems are left out: no handler makes any. */
void tenon_result_pack(tenon_buffer *out, const tenon_result *result);

/* The result borrows from `packed`. Returns false if that is no result, or without memory. */
bool tenon_result_unpack(tenon_call *call, json_t *packed, tenon_result *result);

#endif
