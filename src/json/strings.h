/* strings.h - passing over and decoding the text of a JSON string, many bytes at a time. */
#ifndef TENON_JSON_STRINGS_H
#define TENON_JSON_STRINGS_H

#include <tenon/tenon.h>

/* From inside a string, finds its closing quote, or returns `end`. `*escaped` says that the text
 * before `at` ended in a backslash, and is left saying the same of `end`. Judges nothing. */
const char *tenon_json_string_end(const char *at, const char *end, bool *escaped);

/* From just past an opening quote, appends the string's value to `out` and returns its closing
 * quote. Returns NULL if the string is not valid or memory runs out. */
const char *tenon_json_string_decode(const char *at, const char *end, tenon_buffer *out);

#endif
