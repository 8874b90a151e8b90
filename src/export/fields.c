#include "export/fields.h"

#include "schema/type.h"

static void walk(tenon_buffer *key, const tenon_type *type, const struct ancestors *outer,
                 tenon_field_visitor *visit, void *state) {
    size_t start = key->size;
    for (; type->of; type = type->of)
        tenon_buffer_puts(key, type->kind == TENON_KIND_MAP ? ".KEY" : "");

    size_t stem = key->size;
    bool descends = tenon_type_has_fields(type) && !tenon_is_ancestor(outer, type);
    for (size_t i = 0; descends && i < type->count; i++) {
        const tenon_field *field = &type->fields[i];
        if (field->presence != TENON_VARIANT) {
            tenon_buffer_puts(key, stem ? "." : "");
            tenon_buffer_puts(key, tenon_field_key(field));
        }
        visit(state, tenon_buffer_string(key).data, field);
        walk(key, field->type, &(struct ancestors){type, outer}, visit, state);
        key->size = stem;
    }
    key->size = start;
}

bool tenon_visit_fields(const tenon_type *type, tenon_field_visitor *visit, void *state) {
    tenon_buffer key = {0};
    if (type)
        walk(&key, type, NULL, visit, state);
    bool whole = !key.failed;
    tenon_buffer_free(&key);
    return whole;
}
