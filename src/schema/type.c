#include "schema/type.h"

#include <math.h>

#include "base/text.h"
#include "schema/formats.h"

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

size_t tenon_name_index_of(const tenon_type *type, const void *value) {
    size_t choice = tenon_choice_of(value), index = 0;
    if (!type->values)
        return choice;
    while (index < type->count && (unsigned)type->values[index] != choice)
        index++;
    return index;
}

tenon_string tenon_text_in(const tenon_type *type, const void *value) {
    if (type->kind == TENON_KIND_STRING)
        return *(const tenon_string *)value;
    const char *text = *(const char *const *)value;
    return tenon_string_of(text ? text : "");
}

const tenon_field *tenon_field_at_path(const tenon_type *type, const char **path) {
    const tenon_field *longest = NULL;
    const char *end = *path;
    for (size_t i = 0; tenon_type_has_fields(type) && i < type->count && *end; i++) {
        const char *key = tenon_field_key(&type->fields[i]), *at = *path;
        while (*key && *key == *at)
            key++, at++;
        if (!*key && at > end && (!*at || *at == '.')) {
            longest = &type->fields[i];
            end = at;
        }
    }
    *path = end + (longest && *end);
    return longest;
}

static bool holds(const tenon_type *type, const tenon_type *wanted, const struct ancestors *outer) {
    while (type->of)
        type = type->of;
    if (tenon_is_ancestor(outer, type))
        return type == wanted;
    for (size_t i = 0; tenon_type_has_fields(type) && i < type->count; i++)
        if (holds(type->fields[i].type, wanted, &(struct ancestors){type, outer}))
            return true;
    return false;
}

bool tenon_type_is_recursive(const tenon_type *type) {
    return tenon_type_has_fields(type) && holds(type, type, NULL);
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

static bool allows_text(const tenon_type *type, tenon_string text) {
    int64_t characters = type->bounded ? (int64_t)string_count_characters(text) : 0;
    const struct string_format *format = tenon_string_format(type->format);
    return is_within(type, characters) && (!format || format->matches(text));
}

bool tenon_type_allows(const tenon_type *type, const void *value) {
    switch (type->kind) {
    case TENON_KIND_STRING:
    case TENON_KIND_CSTRING:
        return (!type->bounded && !type->format) || allows_text(type, tenon_text_in(type, value));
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
    case TENON_KIND_ENUM: return tenon_name_index_of(type, value) < type->count;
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

static void write_length(tenon_buffer *out, const tenon_type *type, const char *unit) {
    bool upper = type->integer.max != INT64_MAX;
    write_limits(out, type, type->integer.min > 0 || !upper, upper);
    bool one = (upper ? type->integer.max : type->integer.min) == 1;
    tenon_buffer_printf(out, " %s%s", unit, one ? "" : "s");
}

static void write_format(tenon_buffer *out, const tenon_type *type) {
    const struct string_format *format = tenon_string_format(type->format);
    tenon_buffer_puts(out, format ? "" : "in the format ");
    tenon_buffer_puts(out, format ? format->words : type->format);
    if (type->bounded) {
        tenon_buffer_puts(out, ", with ");
        write_length(out, type, "character");
    }
}

void tenon_type_write_range(tenon_buffer *out, const tenon_type *type) {
    bool has_length = type->kind == TENON_KIND_ARRAY || (tenon_type_is_text(type) && type->bounded);
    tenon_buffer_puts(out, has_length && !type->format ? "have " : "be ");
    if (type->kind == TENON_KIND_ENUM) {
        for (size_t i = 0; i < type->count; i++)
            tenon_buffer_printf(out, "%s'%s'", separator_before(i, type->count), type->names[i]);
    } else if (type->format) {
        write_format(out, type);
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
        write_length(out, type, type->kind == TENON_KIND_ARRAY ? "item" : "character");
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
