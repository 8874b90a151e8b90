/* encode.h - a declared type as JSON: its values, and its schema. */
#ifndef TENON_SCHEMA_ENCODE_H
#define TENON_SCHEMA_ENCODE_H

#include <tenon/tenon.h>

/* Appends `value`. If part of it would break the type's own schema, such as a number that is not
 * finite, or is nested past JSON's limit, as a cycle is, stops and returns the key of the field at
 * fault; otherwise NULL. */
const char *tenon_encode(tenon_buffer *out, const tenon_type *type, const void *value);

/* A field with a default may be left out of an input, but is in every output. A strict input is
 * the form that OpenAI can enforce: every object is closed, and null stands for a field left out.
 */
enum tenon_direction { TENON_INPUT, TENON_STRICT_INPUT, TENON_OUTPUT };

/* Appends the JSON Schema. Some clients refuse $schema, $ref and format, so it never has the first,
 * and the others only for a recursive type and a formatted string. */
void tenon_describe(tenon_buffer *out, const tenon_type *type, enum tenon_direction direction);

#endif
