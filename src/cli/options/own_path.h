/* own_path.h - where this program is, by the name that its user knows. */
#ifndef TENON_CLI_OWN_PATH_H
#define TENON_CLI_OWN_PATH_H

#include <tenon/tenon.h>

/* Fills `path`, of TENON_PATH_MAX bytes, from argv[0]. Symlinks stay unresolved, since an upgrade
 * often moves a link to a new file. */
bool tenon_own_path(char *path, const char *invoked_as, tenon_error *error);

#endif
