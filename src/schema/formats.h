/* formats.h - the formats of JSON Schema that tenon checks. Any other is only told to the client.
 */
#ifndef TENON_SCHEMA_FORMATS_H
#define TENON_SCHEMA_FORMATS_H

#include <tenon/tenon.h>

struct string_format {
    const char *name;
    const char *words; /* to follow "must be" */
    bool (*matches)(tenon_string text);
    bool is_strict; /* OpenAI's strict form takes it */
};

/* NULL for any other name. */
const struct string_format *tenon_string_format(const char *name);

#endif
