/* fields.h - every field of a type at any depth, each under the dotted key that `call` takes. */
#ifndef TENON_EXPORT_FIELDS_H
#define TENON_EXPORT_FIELDS_H

#include <tenon/tenon.h>

/* A union's variant comes under the union's own key. */
typedef void tenon_field_visitor(void *state, const char *key, const tenon_field *field);

/* A recursive type is not entered again inside itself. `type` may be NULL.
 * Returns false without memory. */
bool tenon_visit_fields(const tenon_type *type, tenon_field_visitor *visit, void *state);

#endif
