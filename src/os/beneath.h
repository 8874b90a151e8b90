/* beneath.h - the form of a path, and opening one through no link.
 *
 * Within tenon a real path is its root and then names with / between, on every system. A root
 * is / on POSIX, and C:/ or //server/share/ on Windows.
 */
#ifndef TENON_OS_BENEATH_H
#define TENON_OS_BENEATH_H

#include <tenon/tenon.h>

/* Makes `path` the root of `way` in its real form, if that has one, and returns the rest. */
const char *tenon_path_take_root(char *path, const char *way);

/* Why no new entry should get this name, in a clause for a person, or NULL. */
const char *tenon_name_objection(const char *name);

/* Whether `path` starts with a root that only another system has. */
bool tenon_path_is_foreign(const char *path);

/* Whether two real paths start with the same `size` bytes, as the system compares names. */
bool tenon_path_starts_alike(const char *one, const char *other, size_t size);

/* Opens a folder to reach its entries, though not to list them. `path` has no . or .. in it, and
 * is beneath `from`, or absolute if that is TENON_NO_FILE. Returns 0 or an errno. */
int tenon_folder_open_beneath(tenon_file from, const char *path, tenon_file *folder);

#endif
