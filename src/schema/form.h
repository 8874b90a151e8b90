/* form.h - a declared struct as a form for a person, whose schema is flat. */
#ifndef TENON_SCHEMA_FORM_H
#define TENON_SCHEMA_FORM_H

#include <tenon/tenon.h>

/* What a client can show. A basic form has no arrays, and spells its labels as enumNames. */
enum tenon_forms { TENON_FORMS_NONE, TENON_FORMS_BASIC, TENON_FORMS_FULL };

/* The key of the first field that such a form cannot have, or NULL. */
const char *tenon_form_unfit_field(const tenon_type *form, enum tenon_forms forms);

/* Appends the schema of a form whose fields all fit. */
void tenon_form_describe(tenon_buffer *out, const tenon_type *form, enum tenon_forms forms);

#endif
