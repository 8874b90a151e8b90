/* roles.h - what sets resources, prompts, listers and completers apart from tools. */
#ifndef TENON_TOOL_ROLES_H
#define TENON_TOOL_ROLES_H

#include <tenon/tenon.h>

enum { TENON_LISTER_PAGE = 1000, TENON_MOST_SUGGESTIONS = 100 };

/* Such as "prompt". */
const char *tenon_role_name(enum tenon_role role);

/* Finds what is wrong with the settings that only clients see, and with those of the role. */
bool tenon_role_check(const tenon_tool *tool, tenon_error *error);

/* All the values of an enum or a boolean, as text; none for any other type. */
size_t tenon_type_choices(const tenon_type *type, const char *const **choices);

/* Whether any of its fields can be completed. */
bool tenon_tool_completes(const tenon_tool *tool);

#endif
