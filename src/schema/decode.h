/* decode.h - JSON into a declared struct, as clients really send it.
 *
 * Decoding goes on past a problem, so that one reply names them all. Strings in the struct point
 * into the JSON, and the rest into the arena: check tenon_arena_failed before using any of it.
 */
#ifndef TENON_SCHEMA_DECODE_H
#define TENON_SCHEMA_DECODE_H

#include "schema/problems.h"

/* Starts with problems.arena and any of the first three set. */
typedef struct tenon_decoder {
    bool refuses_unknown_keys;
    const char *const *ignored_keys; /* beyond those that clients are known to add */
    size_t ignored_key_count;

    tenon_problems problems;
    size_t unquoted_values; /* how many have been read out of strings */
    size_t depth;           /* which strings that hold JSON can take past the parser's limit */
    json_t *memo;           /* what has been worked out while trying a union's variants */
} tenon_decoder;

/* Returns the value in the type's own C layout, or NULL without memory. A struct may be given NULL
 * for an empty object. */
void *tenon_decode(tenon_decoder *decoder, const tenon_type *type, json_t *value);

/* Itself, and all that it holds at any depth. */
size_t tenon_count_values(json_t *value);

#endif
