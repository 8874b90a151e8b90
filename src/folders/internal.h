/* internal.h - what the files of this folder share. A fault is 0, an errno or a tenon_fault. */
#ifndef TENON_SRC_FOLDERS_INTERNAL_H
#define TENON_SRC_FOLDERS_INTERNAL_H

#include "folders.h"

#include <stdatomic.h>

#include "os/beneath.h"
#include "os/file.h"

struct allowed_folder {
    tenon_folder named;
    tenon_file_id id; /* at the start: a hint for knowing it under another spelling */
    int lifted;       /* the rules that naming it on the command line lifted */
};

/* Those of --hide, or of --expose. */
struct globs {
    struct path_glob *items;
    size_t count;
};

struct tenon_folders {
    atomic_size_t users;
    struct allowed_folder *allowed;
    size_t count;
    bool first_skipped, owns_files;
    struct globs hidden, exposed;
    char *home, *program; /* real paths, or NULL */
    struct link_cache *link_cache;
};

/* The private values of enum tenon_fault. */
enum {
    FAULT_NO_START = -7,
    FAULT_NO_HOME = -8,
    FAULT_DRIVE = -9,
    FAULT_AMBIGUOUS = -10,
    FAULT_NO_PARENT = -11,
    FAULT_DRAFT = -12,
    FAULT_DOTS = -13,
    FAULT_URL = -14,
    FAULT_USER_HOME = -15,
    FAULT_MISSPELT = -16, /* the place's path is then what was meant, as it should be sent */
    FAULT_BAD_NAME = -17,
};

/* How many entries of a folder are looked through on the way to one, so that a call is never slow
 * for being in a huge folder. */
enum { MAX_SCANNED = 10000 };

/* paths.c: real paths as text, each in TENON_PATH_MAX bytes. A way is a path as someone wrote it.
 */

static inline bool tenon_backslash_separates(void) {
    return strchr(tenon_path_separators, '\\');
}

bool tenon_path_is_root(const char *path);
const char *tenon_path_name(const char *path);
void tenon_path_copy(char *path, const char *from);
char *tenon_path_create(const char *from); /* a copy, or NULL without memory */
void tenon_path_up(char *path);

/* What follows `folder` in `path`, with no leading slash; NULL unless `path` is or lies in it. */
const char *tenon_path_beneath(const char *path, const char *folder);

/* Removes the first name from a way, with the separators after it. */
tenon_string tenon_path_take_name(const char **way);

/* Goes from `path` to one name, which may be "", "." or "..". */
int tenon_path_step(char *path, tenon_string name);

/* Goes from `path` along `way`, which may be absolute. */
int tenon_path_follow(char *path, const char *way);

/* The path within a file: URL, still with its percent signs; NULL if this system has no such. */
const char *tenon_path_in_url(const char *url);

/* Expands a leading ~. Another relative way begins at `start`, which may be NULL. */
int tenon_path_absolute(char *path, const char *sent, const char *start);

/* folders.c: the allowed folder around `path` with the longest path, or with the shortest. */
const tenon_folder *tenon_folders_around(const tenon_folders *folders, const char *path,
                                         bool innermost);

/* globs.c */

bool tenon_globs_add(struct globs *globs, const char *verb, const char *glob, tenon_error *error);
bool tenon_globs_copy(struct globs *globs, const struct globs *model);
void tenon_globs_free(struct globs *globs);

/* Adds what the globs really name from a folder that is being allowed. False without memory. */
bool tenon_globs_resolve(struct globs *globs, const char *folder, bool first);

/* Whether one matches `path` itself. A bare name counts outside the folders only if `anywhere`. */
bool tenon_globs_match(const struct globs *globs, const tenon_folders *folders, const char *path,
                       bool anywhere);

/* Appends a glob that matches just `path`. */
void tenon_buffer_glob(tenon_buffer *glob, const char *path);

/* names.c */

/* One text for all the spellings that some disk takes for `text`, in any case or composition. It
 * is `text` itself if that is ASCII, whose case is left to the caller. */
enum { FOLDED_MAX = 3 * TENON_PATH_MAX };
const char *tenon_path_fold(const char *text, char folded[FOLDED_MAX]);

/* tenon_path_beneath for any of those spellings. */
const char *tenon_path_within(const char *path, const char *folder);

/* Why the system would not take one of the names that a place is missing, or NULL. */
const char *tenon_place_objection(const tenon_place *place);

/* Undoes tenon_buffer_name, in place. */
void tenon_name_unescape(char *name);

/* tenon_folder_each for a folder that is open only to pass through. It fails with E2BIG after
 * MAX_SCANNED entries. One that may not be listed is empty. */
int tenon_folder_scan(tenon_file folder, int (*visit)(void *, const tenon_folder_entry *),
                      void *context);

/* Replaces the place's name with the one entry of its folder that looks the same, or fails. */
int tenon_place_respell(tenon_place *place);

/* own_files.c: adding returns 0, ENOMEM or ENOSPC. Noting returns 0 or ENOMEM, and comes before any
 * question about what is hidden. */
int tenon_own_files_add(const tenon_folders *owner, const char *path);
void tenon_own_files_drop(const tenon_folders *owner);
int tenon_place_note_hidden(tenon_place *place);
bool tenon_path_is_own_file(const char *path);
bool tenon_path_leads_to_own_file(const char *path);

/* rules.c: which of the built-in rules hold for a real path by its name, were nothing exposed. */
enum {
    RULE_PROTECTED = 1,
    RULE_SECRET = 2,
    RULE_ENV = 4,     /* a secret that can be created */
    RULE_DRAFT = 8,   /* a secret that nothing exposes */
    RULE_PARENT = 16, /* the path is the start of a rule that has several names */
    RULE_ABOVE = 32,  /* it is the home folder, or is on the way there or to this program */
    RULE_ANY_SECRET = RULE_SECRET | RULE_ENV | RULE_DRAFT,
    RULE_ANY = RULE_ANY_SECRET | RULE_PROTECTED,
};
int tenon_rules_match(const tenon_folders *folders, const char *path);

/* Whether a private key is so likely under this name that a walk should open the file to see. */
bool tenon_rules_name_suggests_key(const char *name);

/* Whether a regular file, by its first bytes, is a private key. */
int tenon_rules_find_key(const tenon_place *top, tenon_file folder, const char *name, bool *found);

/* links.c: the other names of what the rules cover. */

/* `name` is a path that a rule covers. It leads to `target`, or else is a hard link to `id`. */
struct link {
    const char *name, *target;
    tenon_file_id id;
};

/* Takes the link at `*at` in a list, where the first is at 0. False after the last. */
bool tenon_links_next(const tenon_buffer *links, size_t *at, struct link *link);

/* Adds the symlink at `path`, if a rule covers it. */
void tenon_links_add_symlink(tenon_buffer *links, const tenon_folders *folders, const char *path);

/* Adds those that could bear on the place, and on a walk down from it. */
int tenon_links_gather(tenon_place *place);

struct link_cache *tenon_link_cache_create(void);
void tenon_link_cache_free(struct link_cache *cache);

/* access.c */

/* This judges the last name of `path`, and takes those before it as judged. */
bool tenon_path_is_hidden(const tenon_folders *folders, const char *path);

/* The rules that hold for a path near the place, under all its names, less those that are lifted.
 */
int tenon_place_rules(const tenon_place *place, const char *path);

/* Whether the user has exposed a private key at `path`. */
bool tenon_path_exposes_keys(const tenon_folders *folders, const char *path);

/* The fault, if a rule stands against using the place as its flags say. */
int tenon_place_check_rules(tenon_place *place);

/* find.c: finds a path just as it is spelt, and judges only whether it is outside, hidden or
 * read-only. Close the place whether or not this succeeds. */
int tenon_place_locate(tenon_place *place, const tenon_folders *folders, const char *path,
                       int flags);

/* refusal.c: why the entry at `path` must stay, given the path that the fault is about. */
const char *tenon_move_refusal(tenon_call *call, const char *path, const char *culprit, int fault);

#endif
