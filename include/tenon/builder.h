/* builder.h - tools that are made at run time, such as one for each table of a database.
 *
 * A builder makes the descriptors that a declaration would, so such a tool is checked, listed and
 * run as any other. It copies the text that it is given. No step but the last needs a check: after
 * a mistake or a lack of memory the others do nothing, they all accept NULL, and the last says why.
 */
#ifndef TENON_BUILDER_H
#define TENON_BUILDER_H

#include <tenon/descriptor.h>

TENON_BEGIN_DECLS

/* A call's checked arguments, or one part of them. A copy lasts as long as the call. */
typedef struct tenon_args {
    const char *key; /* of an item of a map; else NULL */

    /* The rest is private. */
    tenon_call *call;
    const tenon_type *type;
    const void *value;
} tenon_args;

typedef tenon_result tenon_handler(tenon_call *call, void *data, const tenon_args *args);

typedef struct tenon_builder tenon_builder;
typedef struct tenon_parameter tenon_parameter; /* lasts as long as its builder */

/* `settings` is NULL, or has what would end a TENON_TOOL, such as .title, .run or .idempotent. Its
 * icons alone are borrowed. */
tenon_builder *tenon_builder_create(const char *name, enum tenon_effect effect,
                                    const char *description, const tenon_tool *settings);

/* `release`, unless it is NULL, gets `data` when the tool goes, or fails to come about. */
void tenon_builder_handler(tenon_builder *builder, tenon_handler *handler, void *data,
                           void (*release)(void *data));

/* Adds a parameter to the tool if `parent` is NULL; else a field to that struct, or a
 * TENON_VARIANT to that union. */
tenon_parameter *tenon_builder_add(tenon_builder *builder, tenon_parameter *parent,
                                   enum tenon_presence presence, const char *key,
                                   enum tenon_kind kind, const char *description);

/* Says what an array, a map or a nullable holds, and returns that. */
tenon_parameter *tenon_parameter_of(tenon_parameter *holder, enum tenon_kind kind);

/* Adds a value to an enum. */
void tenon_parameter_value(tenon_parameter *parameter, const char *value);

/* Of a number, an integer, or the length of a string or an array. INFINITY leaves a side open. */
void tenon_parameter_range(tenon_parameter *parameter, double min, double max);

void tenon_parameter_format(tenon_parameter *parameter, const char *format);

/* Of a TENON_DEFAULTED parameter, as a client would send it: json_string("celsius"). */
void tenon_parameter_default_take(tenon_parameter *parameter, json_t *value);

/* Ends the builder. Returns NULL and fills `error` for a missing handler, a bad name, or whatever
 * else a declaration could not have. List the tool in a tenon_toolset, and free it after the last
 * registry that has it. */
tenon_tool *tenon_builder_finish_take(tenon_builder *builder, tenon_error *error);
void tenon_tool_free(tenon_tool *tool);

/* The last step for the open function of a toolset that adds_tools. The tool goes just before the
 * toolset closes. If this returns false, the start fails and says why. */
bool tenon_setup_add_take(tenon_setup *setup, tenon_builder *builder);

/* A handler reads its arguments by path: location.city, or "" for `args` itself. A key may hold a
 * dot, and the longest that fits is taken. A union's variant is a step too, and is absent unless
 * it was chosen; a null is absent. An enum reads as its text, or as the integer that is its index.
 *
 * A path that was not declared with that type gives zero or "", and fails the call whatever the
 * handler returns. So does an absent value, but for the functions that take a fallback. */
tenon_string tenon_args_string(const tenon_args *args, const char *path);
int64_t tenon_args_integer(const tenon_args *args, const char *path);
double tenon_args_number(const tenon_args *args, const char *path);
bool tenon_args_boolean(const tenon_args *args, const char *path);
json_t *tenon_args_json(const tenon_args *args, const char *path);

bool tenon_args_has(const tenon_args *args, const char *path);
tenon_string tenon_args_string_or(const tenon_args *args, const char *path, const char *fallback);
int64_t tenon_args_integer_or(const tenon_args *args, const char *path, int64_t fallback);
double tenon_args_number_or(const tenon_args *args, const char *path, double fallback);
bool tenon_args_boolean_or(const tenon_args *args, const char *path, bool fallback);

/* The part at `path`, present or not, for reading by paths that start there. */
tenon_args tenon_args_at(const tenon_args *args, const char *path);

/* The items of an array or a map, which has none if it is absent. */
size_t tenon_args_count(const tenon_args *args, const char *path);
tenon_args tenon_args_item(const tenon_args *args, const char *path, size_t index);

/* The first such failure so far, or tenon_done(). A handler that writes asks before it acts. */
tenon_result tenon_args_check(const tenon_args *args);

TENON_END_DECLS

#endif
