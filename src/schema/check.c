/* check.c - the mistakes in a type that no compiler finds. */
#include "schema/type.h"

struct check {
    const char *owner;
    tenon_error *error;
};

static const char *name_at(const tenon_type *type, size_t index) {
    return type->kind == TENON_KIND_ENUM ? type->names[index]
                                         : tenon_field_key(&type->fields[index]);
}

/* Of an enum's values, or of the keys of fields. Thousands of them can come from a file, so a long
 * list goes through a hash table for as long as there is memory for one. */
static const char *repeated_name(const tenon_type *type) {
    enum { SHORT_LIST = 64 };
    json_t *seen = type->count > SHORT_LIST ? json_object() : NULL;
    size_t distinct = 0;
    while (seen && distinct < type->count && !json_object_get(seen, name_at(type, distinct)) &&
           json_object_set_new_nocheck(seen, name_at(type, distinct), json_null()) == 0)
        distinct++;
    json_decref(seen);

    for (size_t i = distinct; i < type->count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(name_at(type, earlier), name_at(type, i)) == 0)
                return name_at(type, i);
    return NULL;
}

static bool refuse_default(const struct check *check, const tenon_field *field) {
    tenon_buffer range = {0};
    tenon_type_write_range(&range, field->type);
    tenon_error_set(check->error, "%s: the default of '%s' is outside its range: it must %s",
                    check->owner, tenon_field_key(field), tenon_buffer_string(&range).data);
    tenon_buffer_free(&range);
    return false;
}

/* What is wrong with the type itself, to follow its key; or NULL. */
static const char *fault_of(const tenon_type *type) {
    if (type->kind == TENON_KIND_STRING && !type->size) /* a descriptor that is all zeros */
        return "has a type that TENON_FORWARD announced and nothing defined";
    if (type->format && !tenon_type_is_text(type))
        return "has a format, which only a string can have";
    return NULL;
}

static bool check_type(const struct check *check, const tenon_type *type, const char *key,
                       const struct ancestors *outer) {
    const char *owner = check->owner, *fault = fault_of(type);
    if (fault)
        return tenon_error_set(check->error, "%s: '%s' %s", owner, key, fault);
    if (type->bounded && (type->kind == TENON_KIND_NUMBER ? !(type->number.min <= type->number.max)
                                                          : type->integer.min > type->integer.max))
        return tenon_error_set(check->error, "%s: the range of '%s' is empty", owner, key);
    if (type->of)
        return check_type(check, type->of, key, outer);
    if (!type->count || tenon_is_ancestor(outer, type))
        return true;

    const char *repeated = repeated_name(type);
    if (type->kind == TENON_KIND_ENUM)
        return !repeated || tenon_error_set(check->error, "%s: '%s' has the value '%s' twice",
                                            owner, key, repeated);
    if (repeated)
        return tenon_error_set(check->error, "%s: the key '%s' is declared twice", owner, repeated);
    for (const tenon_field *field = type->fields; field != type->fields + type->count; field++) {
        if (!check_type(check, field->type, tenon_field_key(field),
                        &(struct ancestors){type, outer}))
            return false;
        if (field->fallback && !tenon_type_allows(field->type, field->fallback))
            return refuse_default(check, field);
    }
    return true;
}

bool tenon_type_check(const tenon_type *type, const char *owner, tenon_error *error) {
    return !type || check_type(&(struct check){owner, error}, type, "", NULL);
}
