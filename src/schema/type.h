/* type.h - what decoding, encoding and describing all need to know of a declared type. */
#ifndef TENON_SCHEMA_TYPE_H
#define TENON_SCHEMA_TYPE_H

#include <tenon/tenon.h>

/* The layout of every array(t), which is also the start of every map(t). Values are copied in and
 * out of declared structs with memcpy, since each has a C type of its own. */
struct sequence {
    const void *items;
    size_t count;
};

struct mapping {
    struct sequence values;
    const char *const *keys;
};

/* The arguments of a tool that takes none. */
extern const tenon_type tenon_no_fields;

static inline const tenon_type *tenon_tool_input(const tenon_tool *tool) {
    return tool->input ? tool->input : &tenon_no_fields;
}

/* Whether `field` is one of the struct's own. `type` may be NULL. */
static inline bool tenon_type_declares(const tenon_type *type, const tenon_field *field) {
    for (size_t i = 0; type && i < type->count; i++)
        if (field == &type->fields[i])
            return true;
    return false;
}

/* An enum's value, or a union's tag. */
static inline size_t tenon_choice_of(const void *value) {
    unsigned choice;
    memcpy(&choice, value, sizeof choice);
    return choice;
}

/* Which of an enum's names stands for its value; `count` or more if none does. */
size_t tenon_name_index_of(const tenon_type *type, const void *value);

/* The text of a string or a cstring. */
tenon_string tenon_text_in(const tenon_type *type, const void *value);

static inline bool tenon_type_is_text(const tenon_type *type) {
    return type->kind == TENON_KIND_STRING || type->kind == TENON_KIND_CSTRING;
}

static inline bool tenon_type_has_fields(const tenon_type *type) {
    return type->kind == TENON_KIND_STRUCT || type->kind == TENON_KIND_UNION;
}

/* The field whose key starts a dotted path, which then moves past it; or NULL. A key may itself
 * hold a dot, so the longest wins. */
const tenon_field *tenon_field_at_path(const tenon_type *type, const char **path);

/* The types that a walk is inside, kept on its stack. A recursive type is met there again. */
struct ancestors {
    const tenon_type *type;
    const struct ancestors *outer;
};

static inline bool tenon_is_ancestor(const struct ancestors *ancestors, const tenon_type *type) {
    while (ancestors && ancestors->type != type)
        ancestors = ancestors->outer;
    return ancestors;
}

/* Whether it is a struct or a union that holds itself, at any depth. */
bool tenon_type_is_recursive(const tenon_type *type);

/* The flag that follows an optional field's value, or a nullable's. */
static inline bool tenon_flag_after(const tenon_type *type, const void *value) {
    return ((const bool *)value)[type->size];
}

/* Whether the sender chooses its keys, which a strict schema cannot say. */
static inline bool tenon_type_is_free(const tenon_type *type) {
    return type->kind == TENON_KIND_MAP || type->kind == TENON_KIND_OBJECT ||
           type->kind == TENON_KIND_JSON;
}

/* So there such a value is JSON text: bare, or where a string could also stand for itself, boxed in
 * an object with this one key. */
#define TENON_BOX_KEY "tenon_json_text"

/* JSON Schema's name for it. NULL for a union, a nullable and any JSON, which have no one name. */
const char *tenon_type_json_name(const tenon_type *type);

/* For a message: "number", or "object or string". */
void tenon_type_write_name(tenon_buffer *out, const tenon_type *type);

/* Whether `value` is within the type's own range. What it holds is not looked at. */
bool tenon_type_allows(const tenon_type *type, const void *value);

/* That range, to follow "must": "be between 0 and 4", "be 'a' or 'b'", "have at least 1 item". */
void tenon_type_write_range(tenon_buffer *out, const tenon_type *type);

/* The type whose range explains why `number` was refused: `type`, or any integer if it is past 64
 * bits on a side that `type` leaves open. */
const tenon_type *tenon_type_refusing(const tenon_type *type, double number);

/* Finds what the compiler cannot: a repeated key or name, an empty range, a default outside its
 * range. `owner` starts the message. */
bool tenon_type_check(const tenon_type *type, const char *owner, tenon_error *error);

#endif
