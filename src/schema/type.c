#include "schema/type.h"

#include <math.h>

_Static_assert(sizeof(enum tenon_kind) == sizeof(unsigned), "enums must not be packed");

const tenon_type tenon_no_fields = {.kind = TENON_KIND_STRUCT};

const char *tenon_type_json_name(const tenon_type *type) {
    static const char *const names[TENON_KIND_JSON + 1] = {
        [TENON_KIND_STRING] = "string", [TENON_KIND_CSTRING] = "string",
        [TENON_KIND_ENUM] = "string",   [TENON_KIND_INTEGER] = "integer",
        [TENON_KIND_NUMBER] = "number", [TENON_KIND_BOOLEAN] = "boolean",
        [TENON_KIND_ARRAY] = "array",   [TENON_KIND_STRUCT] = "object",
        [TENON_KIND_MAP] = "object",    [TENON_KIND_OBJECT] = "object",
    };
    return names[type->kind];
}

static const char *separator_before(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " or ";
}

static bool repeats_a_name(const tenon_type *type, size_t variant) {
    const char *name = tenon_type_json_name(type->fields[variant].type);
    for (size_t i = 0; name && i < variant; i++) {
        const char *earlier = tenon_type_json_name(type->fields[i].type);
        if (earlier && strcmp(earlier, name) == 0)
            return true;
    }
    return false;
}

void tenon_type_write_name(tenon_buffer *out, const tenon_type *type) {
    if (type->kind == TENON_KIND_NULLABLE) {
        tenon_type_write_name(out, type->of);
        tenon_buffer_puts(out, " or null");
    } else if (type->kind == TENON_KIND_UNION) {
        for (size_t i = 0; i < type->count; i++) {
            if (repeats_a_name(type, i))
                continue;
            tenon_buffer_puts(out, i ? " or " : "");
            tenon_type_write_name(out, type->fields[i].type);
        }
    } else {
        tenon_buffer_puts(out, type->kind == TENON_KIND_JSON ? "any" : tenon_type_json_name(type));
    }
}

static bool is_within(const tenon_type *type, int64_t whole) {
    return !type->bounded || (whole >= type->integer.min && whole <= type->integer.max);
}

bool tenon_type_allows(const tenon_type *type, const void *value) {
    switch (type->kind) {
    case TENON_KIND_INTEGER: return is_within(type, *(const int64_t *)value);
    case TENON_KIND_NUMBER: {
        double number = *(const double *)value;
        return isfinite(number) &&
               (!type->bounded || (number >= type->number.min && number <= type->number.max));
    }
    case TENON_KIND_ARRAY: {
        struct sequence array;
        memcpy(&array, value, sizeof array);
        return is_within(type, (int64_t)array.count);
    }
    case TENON_KIND_ENUM:
    case TENON_KIND_UNION: return tenon_choice_of(value) < type->count;
    default: return true;
    }
}

static void write_limit(tenon_buffer *out, const tenon_type *type, bool upper) {
    if (type->kind == TENON_KIND_NUMBER)
        tenon_buffer_number(out, upper ? type->number.max : type->number.min);
    else
        tenon_buffer_integer(out, upper ? type->integer.max : type->integer.min);
}

static void write_limits(tenon_buffer *out, const tenon_type *type, bool lower, bool upper) {
    tenon_buffer_puts(out, lower && upper ? "between " : lower ? "at least " : "at most ");
    if (lower)
        write_limit(out, type, false);
    tenon_buffer_puts(out, lower && upper ? " and " : "");
    if (upper)
        write_limit(out, type, true);
}

void tenon_type_write_range(tenon_buffer *out, const tenon_type *type) {
    tenon_buffer_puts(out, type->kind == TENON_KIND_ARRAY ? "have " : "be ");
    if (type->kind == TENON_KIND_ENUM) {
        for (size_t i = 0; i < type->count; i++)
            tenon_buffer_printf(out, "%s'%s'", separator_before(i, type->count), type->names[i]);
    } else if (tenon_type_is_free(type)) {
        tenon_buffer_puts(out, type->kind == TENON_KIND_JSON ? "valid JSON" : "a JSON object");
    } else if (!type->bounded) {
        tenon_buffer_puts(out, type->kind == TENON_KIND_INTEGER  ? "an integer that fits in 64 bits"
                               : type->kind == TENON_KIND_NUMBER ? "a finite number"
                                                                 : "of its declared type");
    } else if (type->kind == TENON_KIND_NUMBER) {
        write_limits(out, type, isfinite(type->number.min), isfinite(type->number.max));
    } else if (type->kind == TENON_KIND_INTEGER) {
        write_limits(out, type, type->integer.min != INT64_MIN, type->integer.max != INT64_MAX);
    } else {
        bool upper = type->integer.max != INT64_MAX;
        write_limits(out, type, type->integer.min > 0, upper);
        bool one = (upper ? type->integer.max : type->integer.min) == 1;
        tenon_buffer_puts(out, one ? " item" : " items");
    }
}

const tenon_type *tenon_type_refusing(const tenon_type *type, double number) {
    static const tenon_type any_integer = {.kind = TENON_KIND_INTEGER};
    if (type->kind != TENON_KIND_INTEGER)
        return type;
    bool too_wide = (number >= 0x1p63 && type->integer.max == INT64_MAX) ||
                    (number <= -0x1p63 && type->integer.min == INT64_MIN);
    return too_wide ? &any_integer : type;
}

static bool check_type(const tenon_type *type, const char *owner, const char *key,
                       tenon_error *error);

static bool refuse_default(const tenon_field *field, const char *owner, tenon_error *error) {
    tenon_buffer range = {0};
    tenon_type_write_range(&range, field->type);
    tenon_error_set(error, "%s: the default of '%s' is outside its range: it must %s", owner,
                    tenon_field_key(field), tenon_buffer_string(&range).data);
    tenon_buffer_free(&range);
    return false;
}

static bool check_fields(const tenon_type *type, const char *owner, tenon_error *error) {
    for (const tenon_field *field = type->fields; field != type->fields + type->count; field++) {
        const char *key = tenon_field_key(field);
        for (const tenon_field *earlier = type->fields; earlier != field; earlier++)
            if (strcmp(tenon_field_key(earlier), key) == 0)
                return tenon_error_set(error, "%s: the key '%s' is declared twice", owner, key);
        if (!check_type(field->type, owner, key, error))
            return false;
        if (field->fallback && !tenon_type_allows(field->type, field->fallback))
            return refuse_default(field, owner, error);
    }
    return true;
}

static bool check_type(const tenon_type *type, const char *owner, const char *key,
                       tenon_error *error) {
    if (type->bounded && (type->kind == TENON_KIND_NUMBER ? !(type->number.min <= type->number.max)
                                                          : type->integer.min > type->integer.max))
        return tenon_error_set(error, "%s: the range of '%s' is empty", owner, key);
    if (type->of)
        return check_type(type->of, owner, key, error);
    if (type->kind != TENON_KIND_ENUM)
        return !type->count || check_fields(type, owner, error);

    for (size_t i = 0; i < type->count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(type->names[earlier], type->names[i]) == 0)
                return tenon_error_set(error, "%s: '%s' has the value '%s' twice", owner, key,
                                       type->names[i]);
    return true;
}

bool tenon_type_check(const tenon_type *type, const char *owner, tenon_error *error) {
    return !type || check_type(type, owner, "", error);
}
