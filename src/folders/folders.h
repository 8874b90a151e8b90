/* folders.h - building the set of allowed folders.
 *
 * A set is filled on one thread, before any call sees it, and only read after that.
 */
#ifndef TENON_SRC_FOLDERS_H
#define TENON_SRC_FOLDERS_H

#include <tenon/tenon.h>

/* An empty set with the globs of `model`, which may be NULL. NULL without memory. */
tenon_folders *tenon_folders_create(const tenon_folders *model);

/* Any thread may retain and free. Each retain needs one more free; NULL is ignored by both. */
tenon_folders *tenon_folders_retain(tenon_folders *folders);
void tenon_folders_free(tenon_folders *folders);

/* Fills `path`, of TENON_PATH_MAX bytes, with what a path on the command line means from anywhere.
 * Symlinks stay as they are. */
bool tenon_folders_absolute(char *path, const char *named, tenon_error *error);

/* Fills `path`, of TENON_PATH_MAX bytes, with what a file: URL names. Returns 0 or a fault. */
int tenon_path_of_url(char *path, const char *url);

/* Adds a folder, such as a client's root. On failure it is skipped, and `error` says why. */
bool tenon_folders_allow(tenon_folders *folders, const char *path, bool read_only,
                         tenon_error *error);

/* The same for a folder on the command line. If it is itself a secret, or protected, then that
 * rule is lifted within it. */
bool tenon_folders_allow_named(tenon_folders *folders, const char *path, bool read_only,
                               tenon_error *error);

/* These come before the first folder is allowed. */
bool tenon_folders_hide_glob(tenon_folders *folders, const char *glob, tenon_error *error);
bool tenon_folders_expose_glob(tenon_folders *folders, const char *glob, tenon_error *error);

/* Hides one file or folder, which need not exist, under whatever name leads to it. It is hidden
 * from every set in the process, for as long as this one lasts. */
bool tenon_folders_hide_file(tenon_folders *folders, const char *path, tenon_error *error);

#endif
