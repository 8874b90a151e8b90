/* uri_template.h - the part of RFC 6570 that can be matched in one pass: see tenon/resource.h. */
#ifndef TENON_TOOL_URI_TEMPLATE_H
#define TENON_TOOL_URI_TEMPLATE_H

#include <tenon/tenon.h>

static inline bool tenon_uri_is_template(const char *uri) {
    return strchr(uri, '{') != NULL;
}

/* Whether the resource's URI can be matched, and has a variable for each field and no other. */
bool tenon_uri_template_check(const tenon_tool *resource, tenon_error *error);

/* Whether `uri` fits a template that was checked. If so, `*variables` is a new object of strings,
 * or NULL without memory. */
bool tenon_uri_template_match(const char *pattern, tenon_string uri, json_t **variables);

#endif
