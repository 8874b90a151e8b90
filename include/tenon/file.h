/* file.h - files and folders by handle, the same on every system.
 *
 * An entry is an open folder and one name in it. Nothing that takes an entry follows a link. An int
 * that is returned is 0 or an errno, and an interrupted call is tried again.
 */
#ifndef TENON_FILE_H
#define TENON_FILE_H

#include <tenon/text.h>
#include <time.h>

TENON_BEGIN_DECLS

enum { TENON_PATH_MAX = 4096, TENON_NAME_MAX = 1024 }; /* in bytes, with the NUL */

/* An open file or folder, which no child inherits. On POSIX it is a descriptor, and on Windows a
 * HANDLE, of which only 32 bits count. */
typedef int tenon_file;
enum { TENON_NO_FILE = -1 };

enum tenon_file_type {
    TENON_FILE_MISSING,
    TENON_FILE_REGULAR,
    TENON_FILE_FOLDER,
    TENON_FILE_LINK,
    TENON_FILE_FIFO,
    TENON_FILE_SOCKET,
    TENON_FILE_DEVICE,
};

/* The same for all the names of one file. */
typedef struct tenon_file_id {
    uint64_t device, inode;
} tenon_file_id;

static inline bool tenon_file_id_equal(tenon_file_id one, tenon_file_id other) {
    return one.inode == other.inode && one.device == other.device;
}

typedef struct tenon_file_info {
    enum tenon_file_type type;
    unsigned mode; /* the permissions, as in chmod */
    uint64_t links;
    int64_t size, size_on_disk;
    tenon_file_id id;
    struct timespec modified, accessed;
} tenon_file_info;

/* Whether two looks found one file, with the same size, mode and time of modification. */
bool tenon_file_is_unchanged(const tenon_file_info *before, const tenon_file_info *now);

enum {
    TENON_OPEN_READ = 1,
    TENON_OPEN_WRITE = 2,
    TENON_OPEN_APPEND = 4,    /* writes, always at the end */
    TENON_OPEN_FOLDER = 8,    /* fails with ENOTDIR for anything else */
    TENON_OPEN_CREATE = 16,   /* if it is missing */
    TENON_OPEN_NEW = 32,      /* creates, and fails with EEXIST if the name is taken */
    TENON_OPEN_PRIVATE = 64,  /* what is created is its owner's alone */
    TENON_OPEN_BLOCKING = 128 /* waits for the other end of a FIFO */
};

/* Paths. These follow links, so they are for what the person named, never for what a model sent. */

/* The characters that end a name in what a person writes. tenon itself always writes a slash. */
extern const char tenon_path_separators[];

/* How much of `path` is its root, such as / or C:\, with the separator; 0 if it is relative. */
size_t tenon_path_root_size(const char *path);

int tenon_path_open(const char *path, int flags, tenon_file *file);
int tenon_path_describe(const char *path, tenon_file_info *info);

/* Appends the whole file, as tenon_file_read_all does. */
int tenon_path_read(const char *path, size_t limit, tenon_buffer *out);

/* Makes `bytes` the whole file, durably, or leaves it as it was. A file that exists keeps its
 * owner, mode and attributes; a new one is private. A link at `path` is replaced. */
int tenon_path_replace(const char *path, tenon_string bytes);

/* Makes the folder, and those that are missing above it, private. */
int tenon_path_make_folders(const char *path);

/* Makes `path` absolute, with its links resolved. Its end may be missing, or a dangling link. */
int tenon_path_resolve(const char *path, char real[TENON_PATH_MAX]);

/* Windows has \ as well as /, and there an absolute path names its drive or its share. */
bool tenon_path_is_separator(char byte);
bool tenon_path_is_absolute(const char *path);

/* Whether the absolute `path` is `folder` or lies below it, going by their text. */
bool tenon_path_is_within(const char *path, const char *folder);

/* Where the user's applications keep things. The folder need not exist. ENOENT without a home. */
enum tenon_user_folder { TENON_USER_HOME, TENON_USER_SETTINGS, TENON_USER_DATA, TENON_USER_STATE };
int tenon_user_folder(enum tenon_user_folder which, char path[TENON_PATH_MAX]);

/* Open files. */

/* Leaves TENON_NO_FILE, which it ignores. */
void tenon_file_close(tenon_file *file);

int tenon_file_describe(tenon_file file, tenon_file_info *info);

/* Appends the `size` bytes at `offset`, or fewer if the file ends first. */
int tenon_file_read(tenon_file file, int64_t offset, size_t size, tenon_buffer *out);

/* Appends all of a file or a pipe, or fails with EFBIG if it has more than `limit` bytes. */
int tenon_file_read_all(tenon_file file, size_t limit, tenon_buffer *out);

/* Writes all of `bytes` at `offset`, or where the last write ended. */
enum { TENON_AT_POSITION = -1 };
int tenon_file_write(tenon_file file, int64_t offset, tenon_string bytes);

int tenon_file_resize(tenon_file file, int64_t size);

/* Returns once nothing written to `file` can be overtaken by a later write on its way to disk, as
 * before a rename. On macOS fsync does not promise that. Sets errno if it fails. */
bool tenon_file_sync(tenon_file file);

/* Sets what was written on its way to disk, so that the syncs of several files overlap. */
void tenon_file_start_sync(tenon_file file);

/* An empty, private file with no name, to read and write. */
int tenon_file_create_scratch(tenon_file *file);

/* Takes the one advisory lock of a file until it is closed, or fails at once with EAGAIN. */
int tenon_file_lock(tenon_file file);

/* Makes `to`, which is empty, hold the bytes of `from` from `offset` on, with the same holes. Fails
 * with ECANCELED if `call`, which may be NULL, should stop. */
typedef struct tenon_call tenon_call;
int tenon_file_copy(const tenon_call *call, tenon_file from, int64_t offset, tenon_file to);

/* Gives `to` these of what `from` has. Each is tried, and the first failure is returned. */
enum {
    TENON_COPY_OWNER = 1,       /* with the group and the set-id bits */
    TENON_COPY_PERMISSIONS = 2, /* the mode and the access list */
    TENON_COPY_ATTRIBUTES = 4,
};
int tenon_file_copy_metadata(tenon_file from, tenon_file to, int which);

int tenon_file_set_mode(tenon_file file, unsigned mode);

/* Whether `error` says that this cannot be done here, rather than that something broke. */
bool tenon_is_unsupported(int error);

/* Entries. The name "." is the folder itself. */

int tenon_entry_open(tenon_file folder, const char *name, int flags, tenon_file *file);

/* Where it fails, `info` is all zero. */
int tenon_entry_describe(tenon_file folder, const char *name, tenon_file_info *info);

/* Fails with EAGAIN if the entry is gone, or is not as `old` describes it. */
int tenon_entry_check_unchanged(tenon_file folder, const char *name, const tenon_file_info *old);

/* 0 where it is not known. */
time_t tenon_entry_birth_time(tenon_file folder, const char *name);

/* For an entry that cannot be opened until it has another mode. */
int tenon_entry_set_mode(tenon_file folder, const char *name, unsigned mode);

/* Sets the two times of `info`. */
int tenon_entry_set_times(tenon_file folder, const char *name, const tenon_file_info *info);

int tenon_entry_read_link(tenon_file folder, const char *name, char target[TENON_PATH_MAX]);
int tenon_entry_copy_link(tenon_file from_folder, const char *from, tenon_file to_folder,
                          const char *to);

/* `flags` is 0 or TENON_OPEN_PRIVATE. */
int tenon_entry_make_folder(tenon_file folder, const char *name, int flags);

/* Gives a file one more name. */
int tenon_entry_hard_link(tenon_file from_folder, const char *from, tenon_file to_folder,
                          const char *to);

/* Fails with EXDEV between file systems, and with EEXIST unless it may `replace`. */
int tenon_entry_rename(tenon_file from_folder, const char *from, tenon_file to_folder,
                       const char *to, bool replace);

/* Fails with ENOTEMPTY for a folder that has entries. */
int tenon_entry_remove(tenon_file folder, const char *name);

/* Folders. */

typedef struct tenon_folder_entry {
    tenon_string name; /* followed by a NUL */
    enum tenon_file_type type;
    uint64_t inode;
} tenon_folder_entry;

/* Calls `visit` for each entry but . and .., in no order, until it returns anything but 0, which is
 * then returned. The folder was opened with TENON_OPEN_FOLDER. */
int tenon_folder_each(tenon_file folder, int (*visit)(void *context, const tenon_folder_entry *),
                      void *context);

/* Makes the folder's entries durable, where its file system and its permissions allow. */
int tenon_folder_sync(tenon_file folder);

/* Whether another file system is mounted at or below the real, absolute `path`. */
int tenon_folder_holds_mount(const char *path, bool *holds);

/* A draft is a new file that gets its name whole or not at all. Until then it has a temporary one,
 * and if the process dies, the next draft or sweep in that folder removes it. */
typedef struct tenon_draft {
    tenon_file folder, file;
    char name[32]; /* empty while there is nothing to remove */
} tenon_draft;

#define TENON_NO_DRAFT ((tenon_draft){.file = TENON_NO_FILE})

/* `flags` is 0 or TENON_OPEN_PRIVATE. Discard the draft whether or not this succeeds. */
int tenon_draft_begin(tenon_draft *draft, tenon_file folder, int flags);

/* Syncs the draft, and names it. With no `old` the name must be free. Otherwise the draft replaces
 * that file, or fails with EAGAIN if it has changed. Sync the folder to make the name durable. */
int tenon_draft_publish(tenon_draft *draft, const char *name, const tenon_file_info *old);

void tenon_draft_discard(tenon_draft *draft);

/* Removes the drafts that dead processes left in a folder. */
void tenon_draft_sweep(tenon_file folder);

TENON_END_DECLS

#endif
