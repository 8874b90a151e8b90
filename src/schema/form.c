#include "schema/form.h"

#include "schema/encode.h"

/* The enum of a field that offers one choice or several, or NULL. */
static const tenon_type *choices_of(const tenon_field *field) {
    const tenon_type *type = field->type->kind == TENON_KIND_ARRAY ? field->type->of : field->type;
    return type->kind == TENON_KIND_ENUM ? type : NULL;
}

static bool fits(const tenon_field *field, enum tenon_forms forms) {
    const tenon_type *choices = choices_of(field);
    size_t labels = 0;
    while (field->labels && field->labels[labels])
        labels++;
    if (labels && (!choices || labels != choices->count))
        return false;
    switch (field->type->kind) {
    case TENON_KIND_STRING:
    case TENON_KIND_CSTRING:
    case TENON_KIND_INTEGER:
    case TENON_KIND_NUMBER:
    case TENON_KIND_BOOLEAN:
    case TENON_KIND_ENUM: return true;
    default: return choices && forms == TENON_FORMS_FULL;
    }
}

const char *tenon_form_unfit_field(const tenon_type *form, enum tenon_forms forms) {
    for (size_t i = 0; i < form->count; i++)
        if (!fits(&form->fields[i], forms))
            return tenon_field_key(&form->fields[i]);
    return NULL;
}

/* Returns false without memory. */
static bool add_labels(json_t *schema, const tenon_field *field, enum tenon_forms forms) {
    bool is_array = field->type->kind == TENON_KIND_ARRAY;
    bool as_names = !is_array && (field->labels_as_enum_names || forms == TENON_FORMS_BASIC);
    json_t *choice = is_array ? json_object_get(schema, "items") : schema;
    json_t *values = json_object_get(choice, "enum"), *labels = json_array();
    int error = 0;
    for (size_t i = 0; field->labels[i]; i++) {
        json_t *label = json_string_nocheck(field->labels[i]);
        if (!as_names)
            label = json_pack("{s:O, s:o}", "const", json_array_get(values, i), "title", label);
        error |= json_array_append_new(labels, label);
    }
    if (!as_names)
        json_object_del(choice, "enum");
    if (is_array)
        json_object_del(choice, "type");
    const char *keyword = as_names ? "enumNames" : is_array ? "anyOf" : "oneOf";
    return json_object_set_new(choice, keyword, labels) == 0 && !error;
}

/* Clients refuse a form with any other. The decoder still checks it. */
static void drop_unknown_format(json_t *schema) {
    static const char *const known[] = {"email", "uri", "date", "date-time"};
    for (size_t i = 0; i < TENON_COUNT(known); i++)
        if (tenon_string_is(tenon_json_string(json_object_get(schema, "format")), known[i]))
            return;
    json_object_del(schema, "format");
}

void tenon_form_describe(tenon_buffer *out, const tenon_type *form, enum tenon_forms forms) {
    tenon_buffer text = {0};
    tenon_describe(&text, form, TENON_INPUT);
    json_t *schema = tenon_json_parse(tenon_buffer_string(&text), 0, NULL);
    out->failed |= !schema;
    for (size_t i = 0; schema && i < form->count; i++) {
        const tenon_field *field = &form->fields[i];
        json_t *property =
            json_object_get(json_object_get(schema, "properties"), tenon_field_key(field));
        drop_unknown_format(property);
        out->failed |= field->labels && !add_labels(property, field, forms);
    }
    tenon_json_write(out, schema, 0);
    json_decref(schema);
    tenon_buffer_free(&text);
}
