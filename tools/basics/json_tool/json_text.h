/* json_text.h - reading and showing a user's JSON so that nothing in it changes unnoticed. */
#ifndef TENON_BASICS_JSON_TEXT_H
#define TENON_BASICS_JSON_TEXT_H

#include <tenon/tenon.h>

/* A NUL must follow each `text` that is read, and a byte order mark before it is skipped. */

/* Refuses what is invalid, and what a json_t cannot hold. The value lasts as long as the call. */
tenon_result basics_json_read(tenon_call *call, tenon_string text, json_t **value);

/* Refuses if reading `text` as `whole` rounded a number that lies within `part`. */
tenon_result basics_json_check_numbers(tenon_call *call, tenon_string text, json_t *whole,
                                       const json_t *part);

/* Judges the syntax alone. `fault` becomes NULL, or says where and why it is wrong. */
tenon_result basics_json_check_syntax(tenon_call *call, tenon_string text, const char **fault);

/* `value` indented, or with `unquote` a string's own text. Refuses if that and the value together,
 * as JSON, are over --max-result. */
tenon_result basics_json_show(tenon_call *call, json_t *value, bool unquote, tenon_string *text);

#endif
