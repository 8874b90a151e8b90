/* internal.h - what the files of this folder share. */
#ifndef TENON_SRC_FOLDERS_INTERNAL_H
#define TENON_SRC_FOLDERS_INTERNAL_H

#include "folders.h"

#include <stdatomic.h>

#include "os/file.h"

struct allowed_folder {
    tenon_folder named;
    ino_t inode; /* at the start: a hint for knowing it under another spelling */
};

struct hidden_glob {
    char *pattern;
    tenon_glob *glob;
    bool by_name;
};

struct tenon_folders {
    atomic_size_t users;
    struct allowed_folder *allowed;
    size_t count;
    bool first_skipped;
    struct hidden_glob *globs;
    size_t glob_count;
    bool owns_files;
};

/* Why a place was not found: an errno, or one of these. */
enum {
    FAULT_NO_FOLDERS = -1,
    FAULT_OUTSIDE = -2,
    FAULT_HIDDEN = -3,
    FAULT_READ_ONLY = -4,
    FAULT_NO_START = -5,
    FAULT_NO_HOME = -6,
    FAULT_DRIVE = -7,
    FAULT_AMBIGUOUS = -8,
    FAULT_NO_PARENT = -9,
};

enum { MAX_LINKS = 40 };

/* paths.c: absolute, folded paths as text, each in TENON_PATH_MAX bytes. Failures are faults. */

/* What follows `folder` in `path`, with no leading slash; NULL unless `path` is or lies in it. */
const char *tenon_path_beneath(const char *path, const char *folder);

/* Goes from `path` to one component of `size` bytes, which may be "", "." or "..". */
int tenon_path_step(char *path, const char *component, size_t size);

/* Goes from `path` along `way`, which may be absolute. */
int tenon_path_follow(char *path, const char *way);

/* Expands a leading ~. Another relative path starts at `start`, which may be NULL. */
int tenon_path_absolute(char *path, const char *sent, const char *start);

/* beneath.c: opens a folder for the *at calls through no symlink. `path` is folded, and is either
 * absolute or beneath `from`. */
int tenon_open_beneath(int from, const char *path);

/* names.c: replaces the last component of `path` with the one entry of `folder` that a person
 * would take for it. Returns 0, ENOENT or another fault. */
int tenon_respell(const tenon_place *place, int folder, char *path);

/* own_files.c: adding returns 0, ENOMEM or ENOSPC. Noting returns 0 or ENOMEM, and comes before any
 * question about what is hidden. */
int tenon_own_files_add(const tenon_folders *owner, const char *path);
void tenon_own_files_drop(const tenon_folders *owner);
int tenon_place_note_hidden(tenon_place *place);
bool tenon_path_is_own_file(const char *path);
bool tenon_path_leads_to_own_file(const char *path);

/* hidden.c */
bool tenon_path_is_hidden(const tenon_folders *folders, const char *path);
bool tenon_file_is_hidden(const tenon_place *place, const struct stat *status);

#endif
