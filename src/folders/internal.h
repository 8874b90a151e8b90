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
    char *home; /* real; NULL if there is none */
};

/* The private values of enum tenon_fault. */
enum {
    FAULT_NO_START = -7,
    FAULT_NO_HOME = -8,
    FAULT_DRIVE = -9,
    FAULT_AMBIGUOUS = -10,
    FAULT_NO_PARENT = -11,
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

/* rules.c: which of the built-in rules hold for a real path, by its text. */
enum {
    RULE_PROTECTED = 1,
    RULE_SECRET = 2,
    RULE_ENV = 4,     /* a secret that can be created */
    RULE_DRAFT = 8,   /* a secret that nothing exposes */
    RULE_PARENT = 16, /* none yet, but the path is the start of one that has several components */
    RULE_ANY_SECRET = RULE_SECRET | RULE_ENV | RULE_DRAFT,
};
int tenon_rules_match(const tenon_folders *folders, const char *path);

/* access.c: the fault, if a rule stands against using the place as its flags say. */
int tenon_place_check_rules(const tenon_place *place);

/* The allowed folder around `path` with the longest path, or with the shortest. */
const tenon_folder *tenon_folders_around(const tenon_folders *folders, const char *path,
                                         bool innermost);

/* hidden.c */
bool tenon_path_is_hidden(const tenon_folders *folders, const char *path);
bool tenon_file_is_hidden(const tenon_place *place, const struct stat *status);

#endif
