/* folders.h - reaching files beneath the allowed folders, and nowhere else.
 *
 * Finding a path gives a place: an open folder, reached through no symlink that tenon did not read
 * and judge itself, and a name in it. Act on that pair with the *at system calls, never following
 * a link, and whatever is swapped meanwhile cannot lead outside.
 */
#ifndef TENON_FOLDERS_H
#define TENON_FOLDERS_H

#include <tenon/call.h>
#include <tenon/file.h>

TENON_BEGIN_DECLS

/* The allowed folders, in the order given. */
typedef struct tenon_folder {
    const char *given, *real; /* both absolute; real has its symlinks resolved */
    bool read_only;
} tenon_folder;

size_t tenon_folders_count(const tenon_folders *folders);
const tenon_folder *tenon_folders_at(const tenon_folders *folders, size_t index);

/* Whether --hide was given, so that only a walk can tell what a folder hides. */
bool tenon_folders_hide_by_glob(const tenon_folders *folders);

/* Appends their paths with `separator` between: as given, and then as real where that differs. */
void tenon_folders_list(const tenon_folders *folders, const char *separator, tenon_buffer *out);

/* Opens the folder `path` as a close-on-exec descriptor for fchdir and the *at calls; "" is the
 * first allowed folder. The caller closes it. On failure returns -1 and sets `refusal`. */
tenon_file tenon_open_folder(tenon_call *call, const char *path, tenon_result *refusal);

/* What the rules leave of a path, from least to most. */
enum tenon_access {
    TENON_ACCESS_OUTSIDE,
    TENON_ACCESS_HIDDEN,    /* not even listed */
    TENON_ACCESS_SECRET,    /* listed and described, but neither read nor changed */
    TENON_ACCESS_READ_ONLY, /* in a folder that is for reading only */
    TENON_ACCESS_PROTECTED, /* read but not changed, because other programs run it */
    TENON_ACCESS_FREE,
};

/* Judges a real, absolute path by its names, whether or not it exists. */
enum tenon_access tenon_folders_access(const tenon_folders *folders, const char *path);

/* Whether a file that starts so is a private key, and thus a secret whatever its name. */
bool tenon_is_private_key(tenon_string start);

/* Why a place was refused, where no errno says it. */
enum tenon_fault {
    TENON_FAULT_NO_FOLDERS = -1,
    TENON_FAULT_OUTSIDE = -2,
    TENON_FAULT_HIDDEN = -3,
    TENON_FAULT_READ_ONLY = -4,
    TENON_FAULT_SECRET = -5,
    TENON_FAULT_PROTECTED = -6,
    /* Lower values are private. */
};

enum { TENON_MAX_HIDDEN_FILES = 256 };

typedef struct tenon_place {
    tenon_file folder;         /* good for the *at calls, but not for reading */
    const char *name;          /* in `folder`; "." for an allowed folder itself */
    char path[TENON_PATH_MAX]; /* absolute, with symlinks resolved */
    size_t base;               /* how much of `path` is the outermost allowed folder around it */
    bool exists;
    tenon_file_info info;     /* all zero unless it exists */
    tenon_native_info status; /* the same, as struct stat */
    int fault; /* after a failure: an errno, or below 0 where a rule of tenon's stood in the way */

    /* The rest is private. */
    const tenon_folders *folders;
    int flags;
    tenon_buffer links;
    size_t missing; /* where the first name that does not exist is in `path`, or 0 */
    bool holds_hidden_file, hidden_file_is_linked;
    size_t hidden_count;
    tenon_file_id hidden[TENON_MAX_HIDDEN_FILES];
} tenon_place;

enum {
    TENON_FIND_WRITABLE = 1,    /* refuses what is read-only or protected */
    TENON_FIND_LINK = 2,        /* a symlink at the end is the place, not the way to it */
    TENON_FIND_NEW = 4,         /* it need not exist, though its folder must */
    TENON_FIND_NEW_PARENTS = 8, /* nor need its folder; `name` is then all that is missing */
    /* For listing and describing: admits a secret, whose bytes the caller must leave unread. With
     * TENON_FIND_WRITABLE it admits only a secret that could have been created, such as .env. */
    TENON_FIND_LISTING = 16,
    TENON_FIND_EXACT =
        32, /* the path came from the disk, so a missing name is never a misspelling */
    /* The user has agreed: admits a regular file, or a missing one, that is a secret or protected.
     */
    TENON_FIND_APPROVED = 64,
};

/* `path` is as a user would send it: absolute, a file: URL, from ~, or from the first allowed
 * folder. After a success, close the place; after a failure, tenon_place_refusal says why. A place
 * points into itself, so do not copy it. */
bool tenon_place_find(tenon_place *place, const tenon_folders *folders, const char *path,
                      int flags);
void tenon_place_close(tenon_place *place);

/* The cause and what would work, in a sentence or two that name `path`. */
const char *tenon_place_refusal(tenon_call *call, const tenon_place *place, const char *path);

/* Whether the place is or holds an allowed folder, and whether it holds or would hold a file that
 * a toolset hides. Either must stay where it is. */
bool tenon_place_holds_allowed(const tenon_place *place);
bool tenon_place_holds_hidden_file(const tenon_place *place);

/* Whether the entry may leave its place for `to`, or for good if that is NULL. It may not if it
 * holds something hidden, or if an entry would then be under other rules than now. Returns 0, an
 * errno, or a tenon_fault with its `refusal`. It looks into a folder only where a rule could tell
 * entries apart. */
int tenon_place_check_move(tenon_call *call, const tenon_place *from, const tenon_place *to,
                           const char **refusal);

/* The rest serve the place itself and a walk down from it, on any thread. */

/* Judges an entry of the open `folder`, given its whole real path: hidden, secret, protected or
 * free. Below a place that was found with TENON_FIND_LISTING, a secret is known only by its name.
 * It opens only files that are named like keys, so find any other that tenon_is_private_key flags.
 */
enum tenon_access tenon_place_access(const tenon_place *top, tenon_file folder, const char *path,
                                     enum tenon_file_type type, uint64_t inode);

/* Whether that would say hidden, which is all that a listing needs to know. */
bool tenon_place_hides_entry(const tenon_place *top, tenon_file folder, const char *path,
                             uint64_t inode);

/* tenon_entry_open for an entry that is not hidden, which fills `info` too. It creates nothing, and
 * fails with EACCES if a hidden file was swapped in. */
int tenon_place_open_entry(const tenon_place *top, tenon_file folder, const char *name, int flags,
                           tenon_file *file, tenon_file_info *info);

/* Whether a file is one that a toolset hides, under any of its names. */
bool tenon_place_hides_file(const tenon_place *top, tenon_file_id id);

/* Appends `name` with each byte that is not UTF-8 as \xNN. The result still works as a path. */
void tenon_buffer_name(tenon_buffer *buffer, tenon_string name);

TENON_END_DECLS

#endif
