/* parse.h - what the core asks of a failed tenon_json_parse, beyond the public faults. */
#ifndef TENON_JSON_PARSE_H
#define TENON_JSON_PARSE_H

#include <tenon/tenon.h>

/* Whether the text is past a limit, or holds a number that no double can. Such a text was meant as
 * JSON, so its reader should pass on the message rather than take it for a string. */
bool tenon_json_is_too_large(const tenon_json_error *error);

#endif
