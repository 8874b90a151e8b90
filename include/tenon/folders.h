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
int tenon_open_folder(tenon_call *call, const char *path, tenon_result *refusal);

enum { TENON_MAX_HIDDEN_FILES = 256 };

typedef struct tenon_place {
    int folder;                /* good for the *at calls, but not for reading */
    const char *name;          /* in `folder`; "." for an allowed folder itself */
    char path[TENON_PATH_MAX]; /* absolute, with symlinks resolved */
    size_t base;               /* how much of `path` is the outermost allowed folder around it */
    bool exists;
    tenon_file_info info;     /* all zero unless it exists */
    tenon_native_info status; /* the same, as struct stat */
    int fault; /* after a failure: an errno, or below 0 where a rule of tenon's stood in the way */

    /* The rest is private. */
    const tenon_folders *folders;
    bool holds_hidden_file;
    size_t hidden_count;
    struct {
        dev_t device;
        ino_t inode;
    } hidden[TENON_MAX_HIDDEN_FILES];
} tenon_place;

enum {
    TENON_FIND_WRITABLE = 1,    /* refuses a folder that is for reading only */
    TENON_FIND_LINK = 2,        /* a symlink at the end is the place, not the way to it */
    TENON_FIND_NEW = 4,         /* it need not exist, though its folder must */
    TENON_FIND_NEW_PARENTS = 8, /* nor need its folder; `name` is then all that is missing */
};

/* `path` is as a user would send it: absolute, from ~, or from the first allowed folder. After a
 * success, close the place; after a failure, tenon_place_refusal says why. A place points into
 * itself, so do not copy it. */
bool tenon_place_find(tenon_place *place, const tenon_folders *folders, const char *path,
                      int flags);
void tenon_place_close(tenon_place *place);

/* The cause and what would work, in a sentence or two that name `path`. */
const char *tenon_place_refusal(tenon_call *call, const tenon_place *place, const char *path);

/* Whether the place is or holds an allowed folder, and whether it holds or would hold a file that
 * a toolset hides. Either must stay where it is. */
bool tenon_place_holds_allowed(const tenon_place *place);
bool tenon_place_holds_hidden_file(const tenon_place *place);

/* The next two serve the place itself and a walk down from it, on any thread. */

/* Whether an entry of the open `folder` is hidden, given its whole real path and its d_ino. */
bool tenon_place_hides(const tenon_place *top, int folder, const char *path, ino_t inode);

/* openat(2) for an entry that is not hidden, which fills `status` too. It follows no link, waits
 * for no FIFO, creates nothing, and fails with EACCES if a hidden file was swapped in. */
int tenon_place_open(const tenon_place *top, int folder, const char *name, int flags,
                     struct stat *status);

/* The same on every system, with the flags of tenon_entry_open. Returns 0 or an errno. */
int tenon_place_open_entry(const tenon_place *top, tenon_file folder, const char *name, int flags,
                           tenon_file *file, tenon_file_info *info);

/* Appends `name` with each byte that is not UTF-8 as \xNN. The result still works as a path. */
void tenon_buffer_name(tenon_buffer *buffer, tenon_string name);

#endif
