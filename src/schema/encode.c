#include "schema/encode.h"

#include "schema/type.h"
#include "json/write.h"

static const char *encode_value(tenon_buffer *out, const char *key, const tenon_type *type,
                                const void *value, int depth);

static const char *encode_struct(tenon_buffer *out, const tenon_type *type, const char *value,
                                 int depth) {
    const char *fault = NULL;
    tenon_buffer_putc(out, '{');
    for (size_t i = 0; i < type->count && !fault; i++) {
        const tenon_field *field = &type->fields[i];
        const char *member = value + field->offset;
        if (field->presence == TENON_OPTIONAL && !tenon_flag_after(field->type, member))
            continue;
        tenon_json_write_key(out, tenon_field_key(field));
        fault = encode_value(out, tenon_field_key(field), field->type, member, depth);
    }
    tenon_buffer_putc(out, '}');
    return fault;
}

static const char *encode_items(tenon_buffer *out, const char *key, const tenon_type *type,
                                const void *value, int depth) {
    bool is_map = type->kind == TENON_KIND_MAP;
    struct mapping map = {0};
    memcpy(&map, value, is_map ? sizeof map : sizeof map.values);

    const char *fault = NULL, *items = map.values.items;
    tenon_buffer_putc(out, is_map ? '{' : '[');
    for (size_t i = 0; i < map.values.count && !fault; i++) {
        if (is_map)
            tenon_json_write_key(out, map.keys[i]);
        else
            json_write_comma(out);
        fault = encode_value(out, key, type->of, items + i * type->of->size, depth);
    }
    tenon_buffer_putc(out, is_map ? '}' : ']');
    return fault;
}

static const char *encode_value(tenon_buffer *out, const char *key, const tenon_type *type,
                                const void *value, int depth) {
    bool nests = type->kind == TENON_KIND_STRUCT || type->kind == TENON_KIND_ARRAY ||
                 type->kind == TENON_KIND_MAP;
    if (!tenon_type_allows(type, value) || (nests && depth == TENON_JSON_MAX_DEPTH))
        return key;
    switch (type->kind) {
    case TENON_KIND_STRING:
    case TENON_KIND_CSTRING: tenon_json_write_string(out, tenon_text_in(type, value)); break;
    case TENON_KIND_INTEGER: tenon_buffer_integer(out, *(const int64_t *)value); break;
    case TENON_KIND_NUMBER: tenon_buffer_number(out, *(const double *)value); break;
    case TENON_KIND_BOOLEAN: tenon_buffer_puts(out, *(const bool *)value ? "true" : "false"); break;
    case TENON_KIND_ENUM:
        json_write_text(out, type->names[tenon_name_index_of(type, value)]);
        break;
    case TENON_KIND_OBJECT:
    case TENON_KIND_JSON: {
        const json_t *json = *(json_t *const *)value;
        if (type->kind == TENON_KIND_OBJECT && !json_is_object(json))
            return key;
        tenon_json_write(out, json, 0);
        break;
    }
    case TENON_KIND_STRUCT: return encode_struct(out, type, value, depth + 1);
    case TENON_KIND_ARRAY:
    case TENON_KIND_MAP: return encode_items(out, key, type, value, depth + 1);
    case TENON_KIND_UNION: {
        const tenon_field *variant = &type->fields[tenon_choice_of(value)];
        return encode_value(out, key, variant->type, (const char *)value + variant->offset, depth);
    }
    case TENON_KIND_NULLABLE:
        if (!tenon_flag_after(type->of, value))
            return encode_value(out, key, type->of, value, depth);
        tenon_buffer_puts(out, "null");
        break;
    }
    return NULL;
}

const char *tenon_encode(tenon_buffer *out, const tenon_type *type, const void *value) {
    return encode_value(out, "", type, value, 0);
}
