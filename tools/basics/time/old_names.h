/* old_names.h - the names that tzdata keeps only for old programs, and that Debian 13, for one,
 * does not install. */
#ifndef TENON_BASICS_OLD_NAMES_H
#define TENON_BASICS_OLD_NAMES_H

#include <tenon/tenon.h>

typedef struct basics_old_name {
    const char *old, *present;
} basics_old_name;

extern const basics_old_name basics_old_names[]; /* ends with a row that has no names */

/* NULL if `name` is not an old one. */
const char *basics_present_name(const char *name);

#endif
