/* parse.h - what the core asks of a failed tenon_json_parse, beyond the public faults. */
#ifndef TENON_JSON_PARSE_H
#define TENON_JSON_PARSE_H

#include <tenon/tenon.h>

/* Whether the text is past a limit, or holds a number that no double can. Such a text was meant as
 * JSON, so its reader should pass on the message rather than take it for a string. */
static inline bool tenon_json_is_too_large(const tenon_json_error *error) {
    return error->fault == TENON_JSON_OVER_LIMIT || error->fault == TENON_JSON_HUGE_NUMBER;
}

#endif
