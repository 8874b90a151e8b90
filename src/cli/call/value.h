/* value.h - the VALUE of a KEY=VALUE word: where its text comes from, and what JSON that is. */
#ifndef TENON_CLI_VALUE_H
#define TENON_CLI_VALUE_H

#include "base/arena.h"

/* The UTF-8 text that `written` stands for: a file's for @FILE, stdin's for @-, else its own, with
 * @@ as @. It lasts as long as the arena. */
bool tenon_value_text(tenon_arena *arena, const char *written, tenon_string *text,
                      tenon_error *error);

/* The text as a value of `type`, or as a string if it is none. NULL without memory, and for broken
 * JSON where only an object or an array would do. */
json_t *tenon_value_create(const tenon_type *type, tenon_string text, tenon_error *error);

/* The text as the whole value of an array `type`, in the arena; or NULL if it is better taken for
 * one item. An array past the limits of JSON stays a string, for the decoder to refuse. */
json_t *tenon_value_as_array(tenon_arena *arena, const tenon_type *type, tenon_string text);

#endif
