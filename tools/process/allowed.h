/* allowed.h - what the user lets a command be, and lets it know. */
#ifndef TENON_PROCESS_ALLOWED_H
#define TENON_PROCESS_ALLOWED_H

#include <tenon/tenon.h>

TENON_TYPE(process_words, array(cstring));

const char *process_last_part(const char *path);

/* The entry of `allowed` that `command` names, or NULL. */
const char *process_allowed_name(process_words allowed, const char *command);

/* The executable file for such an entry. */
tenon_result process_find_program(tenon_call *call, const char *name, char path[TENON_PATH_MAX]);

/* The harmless part of the server's environment, and the variables named in `passed`, as NAME=VALUE
 * with NULL last. NULL without memory. */
const char **process_environment(tenon_call *call, process_words passed);

#endif
