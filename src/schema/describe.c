/* describe.c - the JSON Schema of a declared type. */
#include <math.h>

#include "schema/encode.h"
#include "schema/type.h"
#include "json/write.h"

static void write_keywords(tenon_buffer *out, const tenon_type *type, bool nullable,
                           enum tenon_direction direction);

static void write_field(tenon_buffer *out, const tenon_field *field,
                        enum tenon_direction direction) {
    tenon_buffer_putc(out, '{');
    write_keywords(out, field->type, false, direction);
    tenon_json_write_member(out, "description", field->doc);
    if (field->fallback && direction == TENON_INPUT) {
        tenon_json_write_key(out, "default");
        tenon_encode(out, field->type, field->fallback); /* registration found it in range */
    }
    tenon_buffer_putc(out, '}');
}

static void write_properties(tenon_buffer *out, const tenon_type *type,
                             enum tenon_direction direction) {
    tenon_buffer_puts(out, ",\"properties\":{");
    for (size_t i = 0; i < type->count; i++) {
        tenon_json_write_key(out, tenon_field_key(&type->fields[i]));
        write_field(out, &type->fields[i], direction);
    }
    tenon_buffer_putc(out, '}');

    size_t required = 0;
    for (size_t i = 0; i < type->count; i++) {
        const tenon_field *field = &type->fields[i];
        if (field->presence == TENON_OPTIONAL || (field->fallback && direction == TENON_INPUT))
            continue;
        tenon_buffer_puts(out, required++ ? "," : ",\"required\":[");
        json_write_text(out, tenon_field_key(field));
    }
    tenon_buffer_puts(out, required ? "]" : "");
}

static void write_whole_limit(tenon_buffer *out, const char *keyword, int64_t limit, int64_t open) {
    if (limit == open)
        return;
    tenon_json_write_key(out, keyword);
    tenon_buffer_integer(out, limit);
}

static void write_real_limit(tenon_buffer *out, const char *keyword, double limit) {
    if (!isfinite(limit))
        return;
    tenon_json_write_key(out, keyword);
    tenon_buffer_number(out, limit);
}

static void write_range(tenon_buffer *out, const tenon_type *type) {
    if (type->kind == TENON_KIND_NUMBER) {
        write_real_limit(out, "minimum", type->number.min);
        write_real_limit(out, "maximum", type->number.max);
    } else if (type->kind == TENON_KIND_INTEGER) {
        write_whole_limit(out, "minimum", type->integer.min, INT64_MIN);
        write_whole_limit(out, "maximum", type->integer.max, INT64_MAX);
    } else {
        write_whole_limit(out, "minItems", type->integer.min > 0 ? type->integer.min : 0, 0);
        write_whole_limit(out, "maxItems", type->integer.max, INT64_MAX);
    }
}

static void write_variants(tenon_buffer *out, const tenon_type *type, bool nullable,
                           enum tenon_direction direction) {
    tenon_buffer_puts(out, "\"anyOf\":[");
    for (size_t i = 0; i < type->count; i++) {
        json_write_comma(out);
        write_field(out, &type->fields[i], direction);
    }
    tenon_buffer_puts(out, nullable ? ",{\"type\":\"null\"}]" : "]");
}

static void write_names(tenon_buffer *out, const tenon_type *type, bool nullable) {
    tenon_buffer_puts(out, ",\"enum\":[");
    for (size_t i = 0; i < type->count; i++) {
        json_write_comma(out);
        json_write_text(out, type->names[i]);
    }
    tenon_buffer_puts(out, nullable ? ",null]" : "]");
}

/* The first members of a schema that has just been opened. */
static void write_keywords(tenon_buffer *out, const tenon_type *type, bool nullable,
                           enum tenon_direction direction) {
    const char *name = tenon_type_json_name(type);
    if (name) {
        tenon_buffer_puts(out, nullable ? "\"type\":[\"" : "\"type\":\"");
        tenon_buffer_puts(out, name);
        tenon_buffer_puts(out, nullable ? "\",\"null\"]" : "\"");
    }
    switch (type->kind) {
    case TENON_KIND_NULLABLE: write_keywords(out, type->of, true, direction); break;
    case TENON_KIND_UNION: write_variants(out, type, nullable, direction); break;
    case TENON_KIND_ENUM: write_names(out, type, nullable); break;
    case TENON_KIND_STRUCT: write_properties(out, type, direction); break;
    case TENON_KIND_ARRAY:
    case TENON_KIND_MAP:
        tenon_json_write_key(out, type->kind == TENON_KIND_MAP ? "additionalProperties" : "items");
        tenon_describe(out, type->of, direction);
        break;
    default: break;
    }
    if (type->bounded)
        write_range(out, type);
}

void tenon_describe(tenon_buffer *out, const tenon_type *type, enum tenon_direction direction) {
    tenon_buffer_putc(out, '{');
    write_keywords(out, type, false, direction);
    tenon_buffer_putc(out, '}');
}
