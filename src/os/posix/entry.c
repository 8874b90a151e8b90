/* entry.c - names in open folders. */
#include "os/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "os/posix/status.h"

static int open_at(int folder, const char *name, int flags, int native, tenon_file *file) {
    bool writes = flags & (TENON_OPEN_WRITE | TENON_OPEN_APPEND);
    native |= O_NOCTTY | O_CLOEXEC |
              (!writes                   ? O_RDONLY
               : flags & TENON_OPEN_READ ? O_RDWR
                                         : O_WRONLY) |
              (flags & TENON_OPEN_APPEND ? O_APPEND : 0) |
              (flags & TENON_OPEN_FOLDER ? O_DIRECTORY : 0) |
              (flags & TENON_OPEN_CREATE ? O_CREAT : 0) |
              (flags & TENON_OPEN_NEW ? O_CREAT | O_EXCL : 0) |
              (flags & TENON_OPEN_BLOCKING ? 0 : O_NONBLOCK);
    do
        *file = openat(folder, name, native, flags & TENON_OPEN_PRIVATE ? 0600 : 0666);
    while (*file < 0 && errno == EINTR);
    return *file < 0 ? errno : 0;
}

int tenon_path_open(const char *path, int flags, tenon_file *file) {
    return open_at(AT_FDCWD, path, flags, 0, file);
}

int tenon_entry_open(tenon_file folder, const char *name, int flags, tenon_file *file) {
    return open_at(folder, name, flags, O_NOFOLLOW, file);
}

int tenon_entry_describe_natively(tenon_file folder, const char *name, tenon_file_info *info,
                                  struct stat *native) {
    return info_from_status(fstatat(folder, name, native, AT_SYMLINK_NOFOLLOW), native, info);
}

int tenon_entry_describe(tenon_file folder, const char *name, tenon_file_info *info) {
    return tenon_entry_describe_natively(folder, name, info, &(struct stat){0});
}

time_t tenon_entry_birth_time(tenon_file folder, const char *name) {
#if defined(__APPLE__)
    struct stat status;
    bool known = !fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) && status.st_birthtime > 0;
    return known ? status.st_birthtime : 0;
#elif defined(STATX_BTIME)
    struct statx status;
    bool known = !statx(folder, name, AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) &&
                 (status.stx_mask & STATX_BTIME);
    return known ? status.stx_btime.tv_sec : 0;
#else
    (void)folder, (void)name;
    return 0;
#endif
}

int tenon_entry_set_mode(tenon_file folder, const char *name, unsigned mode) {
    int error = fchmodat(folder, name, mode, AT_SYMLINK_NOFOLLOW) ? errno : 0;
#ifdef __linux__
    /* glibc refuses that flag before 2.32. */
    int entry = error == ENOTSUP ? openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC) : -1;
    struct stat status;
    if (entry >= 0 && !fstat(entry, &status) && !S_ISLNK(status.st_mode)) {
        char path[32];
        snprintf(path, sizeof path, "/proc/self/fd/%d", entry);
        error = chmod(path, mode) ? errno : 0;
    }
    tenon_file_close(&entry);
#endif
    return error;
}

int tenon_entry_set_times(tenon_file folder, const char *name, const tenon_file_info *info) {
    const struct timespec times[] = {info->accessed, info->modified};
    return utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW) ? errno : 0;
}

int tenon_entry_read_link(tenon_file folder, const char *name, char target[TENON_PATH_MAX]) {
    ssize_t size = readlinkat(folder, name, target, TENON_PATH_MAX);
    if (size < 0 || size == TENON_PATH_MAX)
        return size < 0 ? errno : ENAMETOOLONG;
    target[size] = '\0';
    return 0;
}

int tenon_entry_copy_link(tenon_file from_folder, const char *from, tenon_file to_folder,
                          const char *to) {
    char target[TENON_PATH_MAX];
    int error = tenon_entry_read_link(from_folder, from, target);
    return error ? error : symlinkat(target, to_folder, to) ? errno : 0;
}

int tenon_entry_true_name(tenon_file folder, const char *name, char true_name[TENON_NAME_MAX]) {
    (void)folder, (void)name, (void)true_name;
    return ENOTSUP;
}

int tenon_entry_make_folder(tenon_file folder, const char *name, int flags) {
    return mkdirat(folder, name, flags & TENON_OPEN_PRIVATE ? 0700 : 0777) ? errno : 0;
}

int tenon_entry_hard_link(tenon_file from_folder, const char *from, tenon_file to_folder,
                          const char *to) {
    return linkat(from_folder, from, to_folder, to, 0) ? errno : 0;
}

int tenon_entry_remove(tenon_file folder, const char *name) {
    if (unlinkat(folder, name, 0) == 0)
        return 0;
    /* Of a folder Linux says EISDIR, and POSIX says EPERM. */
    int error = errno;
    if (error != EISDIR && error != EPERM)
        return error;
    if (unlinkat(folder, name, AT_REMOVEDIR) == 0)
        return 0;
    return errno == ENOTDIR ? error : errno == EEXIST ? ENOTEMPTY : errno;
}

/* Fails with ENOTSUP where the system or the file system lacks that kind of rename. */
static int rename_specially(int from_folder, const char *from, int to_folder, const char *to,
                            bool exchange) {
#ifdef __APPLE__
    long failed =
        renameatx_np(from_folder, from, to_folder, to, exchange ? RENAME_SWAP : RENAME_EXCL);
#else
    enum { NO_REPLACE = 1, EXCHANGE = 2 }; /* musl has neither these nor a wrapper for the call */
    long failed =
        syscall(SYS_renameat2, from_folder, from, to_folder, to, exchange ? EXCHANGE : NO_REPLACE);
#endif
    if (!failed)
        return 0;
    return errno == EINVAL || errno == ENOSYS || is_not_supported(errno) ? ENOTSUP : errno;
}

/* For a file system, such as NFS, whose rename cannot be told to spare what is there. */
static int rename_by_link(int from_folder, const char *from, int to_folder, const char *to) {
    int error = tenon_entry_hard_link(from_folder, from, to_folder, to);
    if (!error && unlinkat(from_folder, from, 0) < 0) {
        error = errno;
        unlinkat(to_folder, to, 0);
        return error;
    }
    if (error != EPERM && !is_not_supported(error) && error != ENOSYS && error != EMLINK)
        return error;

    /* A folder, or a disk without links: all that is left is to look first. */
    struct stat status;
    if (fstatat(to_folder, to, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return EEXIST;
    return errno != ENOENT || renameat(from_folder, from, to_folder, to) ? errno : 0;
}

int tenon_entry_rename(tenon_file from_folder, const char *from, tenon_file to_folder,
                       const char *to, bool replace) {
    if (replace)
        return renameat(from_folder, from, to_folder, to) ? errno : 0;
    int error = rename_specially(from_folder, from, to_folder, to, false);
    return error == ENOTSUP ? rename_by_link(from_folder, from, to_folder, to) : error;
}

int tenon_entry_exchange(tenon_file folder, const char *one, const char *other) {
    return rename_specially(folder, one, folder, other, true);
}
