/* load.h - json_loadb, made safe when memory runs out.
 *
 * jansson 2.14 ignores a failure to grow the buffer of the token that it is reading. It then drops
 * a byte and reports success, or trips an assertion. So its allocator, which is global, is given a
 * guard that passes every request on to the one that it had, and acts only when that fails.
 */
#ifndef TENON_JSON_LOAD_H
#define TENON_JSON_LOAD_H

#include <tenon/tenon.h>

/* Reads any value, NUL in strings included. If that fails for want of memory, sets
 * `*out_of_memory`. */
json_t *tenon_json_load(tenon_string text, size_t flags, json_error_t *complaint,
                        bool *out_of_memory);

#endif
