/* describe.c - the JSON Schema of a declared type. */
#include <math.h>

#include "schema/encode.h"
#include "schema/formats.h"
#include "schema/type.h"
#include "json/write.h"

struct schema {
    tenon_buffer *out;
    enum tenon_direction direction;
    tenon_buffer referred; /* the recursive types that $defs must have */
};

static void write_keywords(struct schema *schema, const tenon_type *type, bool nullable);

static const tenon_type *without_null(const tenon_type *type) {
    return type->kind == TENON_KIND_NULLABLE ? without_null(type->of) : type;
}

static bool has_strict_format(const tenon_type *type) {
    const struct string_format *format = tenon_string_format(type->format);
    return format && format->is_strict;
}

/* A strict schema has no keyword for a default, nor for what a text must hold, so words say it. */
static void write_strict_description(tenon_buffer *out, const tenon_type *type,
                                     const tenon_field *field, bool is_json_text) {
    tenon_buffer text = {0};
    tenon_buffer_puts(&text, field ? field->doc : "");
    if (is_json_text) {
        tenon_buffer_puts(&text,
                          field ? " (as JSON text with the schema " : "JSON text with the schema ");
        tenon_describe(&text, without_null(type), TENON_INPUT);
        tenon_buffer_puts(&text, field ? ")" : "");
    }
    if (without_null(type)->format && !has_strict_format(without_null(type))) {
        tenon_buffer_puts(&text, field ? " (it must " : "It must ");
        tenon_type_write_range(&text, without_null(type));
        tenon_buffer_puts(&text, field ? ")" : "");
    }
    if (field && field->fallback) {
        tenon_buffer_puts(&text, " (null means ");
        tenon_encode(&text, type, field->fallback);
        tenon_buffer_putc(&text, ')');
    }
    tenon_json_write_member(out, "description", text.size ? tenon_buffer_string(&text).data : NULL);
    out->failed |= text.failed;
    tenon_buffer_free(&text);
}

static void write_box(tenon_buffer *out, const tenon_type *type) {
    tenon_buffer_puts(out, "\"type\":\"object\",\"properties\":{\"" TENON_BOX_KEY
                           "\":{\"type\":\"string\"");
    if (type->kind == TENON_KIND_JSON)
        tenon_json_write_member(out, "description", "An object or an array, as JSON text");
    else
        write_strict_description(out, type, NULL, true);
    tenon_buffer_puts(out,
                      "}},\"required\":[\"" TENON_BOX_KEY "\"],\"additionalProperties\":false");
}

/* `field` is NULL for an item of an array. */
static void write_strict(struct schema *schema, const tenon_type *type, const tenon_field *field) {
    tenon_buffer *out = schema->out;
    const tenon_type *inner = without_null(type);
    bool nullable =
        inner != type || (field && (field->presence == TENON_OPTIONAL || field->fallback));
    bool is_json_text = false;
    tenon_buffer_putc(out, '{');
    if (!tenon_type_is_free(inner)) {
        write_keywords(schema, inner, nullable);
    } else if (inner->kind == TENON_KIND_JSON) {
        tenon_buffer_puts(out, "\"anyOf\":[{\"type\":\"string\"},{\"type\":\"number\"},"
                               "{\"type\":\"boolean\"},{\"type\":\"null\"},{");
        write_box(out, inner);
        tenon_buffer_puts(out, "}]");
    } else if (field && field->presence == TENON_VARIANT) {
        tenon_buffer_puts(out, nullable ? "\"anyOf\":[{" : "");
        write_box(out, inner);
        tenon_buffer_puts(out, nullable ? "},{\"type\":\"null\"}]" : "");
    } else {
        write_keywords(schema, &(tenon_type){.kind = TENON_KIND_STRING}, nullable);
        is_json_text = true;
    }
    write_strict_description(out, type, field, is_json_text);
    tenon_buffer_putc(out, '}');
}

static void write_field(struct schema *schema, const tenon_field *field) {
    tenon_buffer *out = schema->out;
    if (schema->direction == TENON_STRICT_INPUT) {
        write_strict(schema, field->type, field);
        return;
    }
    tenon_buffer_putc(out, '{');
    write_keywords(schema, field->type, false);
    tenon_json_write_member(out, "description", field->doc);
    if (field->fallback && schema->direction == TENON_INPUT) {
        tenon_json_write_key(out, "default");
        tenon_encode(out, field->type, field->fallback); /* registration found it in range */
    }
    tenon_buffer_putc(out, '}');
}

static bool is_required(const tenon_field *field, enum tenon_direction direction) {
    return direction == TENON_STRICT_INPUT || field->presence == TENON_REQUIRED ||
           (field->fallback && direction == TENON_OUTPUT);
}

static void write_properties(struct schema *schema, const tenon_type *type) {
    tenon_buffer *out = schema->out;
    tenon_buffer_puts(out, ",\"properties\":{");
    for (size_t i = 0; i < type->count; i++) {
        tenon_json_write_key(out, tenon_field_key(&type->fields[i]));
        write_field(schema, &type->fields[i]);
    }
    tenon_buffer_putc(out, '}');

    size_t required = 0;
    for (size_t i = 0; i < type->count; i++) {
        const tenon_field *field = &type->fields[i];
        if (!is_required(field, schema->direction))
            continue;
        tenon_buffer_puts(out, required++ ? "," : ",\"required\":[");
        json_write_text(out, tenon_field_key(field));
    }
    tenon_buffer_puts(out, required ? "]" : "");
    if (schema->direction == TENON_STRICT_INPUT)
        tenon_buffer_puts(out, required ? ",\"additionalProperties\":false"
                                        : ",\"required\":[],\"additionalProperties\":false");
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
        bool is_text = tenon_type_is_text(type);
        write_whole_limit(out, is_text ? "minLength" : "minItems",
                          type->integer.min > 0 ? type->integer.min : 0, 0);
        write_whole_limit(out, is_text ? "maxLength" : "maxItems", type->integer.max, INT64_MAX);
    }
}

static void write_variants(struct schema *schema, const tenon_type *type, bool nullable) {
    tenon_buffer *out = schema->out;
    tenon_buffer_puts(out, "\"anyOf\":[");
    for (size_t i = 0; i < type->count; i++) {
        json_write_comma(out);
        write_field(schema, &type->fields[i]);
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

static void write_schema(struct schema *schema, const tenon_type *type) {
    if (schema->direction == TENON_STRICT_INPUT) {
        write_strict(schema, type, NULL);
        return;
    }
    tenon_buffer_putc(schema->out, '{');
    write_keywords(schema, type, false);
    tenon_buffer_putc(schema->out, '}');
}

/* NULL past the last. */
static const tenon_type *referred_at(const struct schema *schema, size_t index) {
    const tenon_type *const *types = (const void *)schema->referred.data;
    return index < schema->referred.size / sizeof *types ? types[index] : NULL;
}

/* C lets a type hold itself only as the items of an array or a map. So every cycle is cut here,
 * where a $ref needs no description beside it, which OpenAI and Gemini would refuse. */
static void write_items(struct schema *schema, const tenon_type *type) {
    const tenon_type *inner = without_null(type);
    if (!tenon_type_is_recursive(inner)) {
        write_schema(schema, type);
        return;
    }
    size_t index = 0;
    while (referred_at(schema, index) && referred_at(schema, index) != inner)
        index++;
    if (!referred_at(schema, index))
        tenon_buffer_append(&schema->referred, &inner, sizeof inner);
    tenon_buffer_printf(schema->out, "%s{\"$ref\":\"#/$defs/%s\"}%s",
                        inner == type ? "" : "{\"anyOf\":[", inner->name,
                        inner == type ? "" : ",{\"type\":\"null\"}]}");
}

/* The first members of a schema that has just been opened. */
static void write_keywords(struct schema *schema, const tenon_type *type, bool nullable) {
    tenon_buffer *out = schema->out;
    const char *name = tenon_type_json_name(type);
    if (name) {
        tenon_buffer_puts(out, nullable ? "\"type\":[\"" : "\"type\":\"");
        tenon_buffer_puts(out, name);
        tenon_buffer_puts(out, nullable ? "\",\"null\"]" : "\"");
    }
    switch (type->kind) {
    case TENON_KIND_NULLABLE: write_keywords(schema, type->of, true); break;
    case TENON_KIND_UNION: write_variants(schema, type, nullable); break;
    case TENON_KIND_ENUM: write_names(out, type, nullable); break;
    case TENON_KIND_STRUCT: write_properties(schema, type); break;
    case TENON_KIND_ARRAY:
    case TENON_KIND_MAP:
        tenon_json_write_key(out, type->kind == TENON_KIND_MAP ? "additionalProperties" : "items");
        write_items(schema, type->of);
        break;
    default: break;
    }
    if (type->format && (schema->direction != TENON_STRICT_INPUT || has_strict_format(type)))
        tenon_json_write_member(out, "format", type->format);
    if (type->bounded)
        write_range(out, type);
}

void tenon_describe(tenon_buffer *out, const tenon_type *type, enum tenon_direction direction) {
    struct schema schema = {.out = out, .direction = direction};
    write_schema(&schema, type);
    if (schema.referred.size && !out->failed) {
        out->size--; /* opens the schema again */
        tenon_buffer_puts(out, ",\"$defs\":{");
        for (size_t i = 0; (type = referred_at(&schema, i)); i++) {
            tenon_json_write_key(out, type->name);
            write_schema(&schema, type);
        }
        tenon_buffer_puts(out, "}}");
    }
    out->failed |= schema.referred.failed;
    tenon_buffer_free(&schema.referred);
}
