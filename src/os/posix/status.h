/* status.h - from what stat says to tenon's terms. */
#ifndef TENON_OS_POSIX_STATUS_H
#define TENON_OS_POSIX_STATUS_H

#include <errno.h>
#include <tenon/tenon.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_atim st_atimespec
#endif

/* macOS has two numbers for this, and network file systems give the second. */
static inline bool is_not_supported(int error) {
#if EOPNOTSUPP != ENOTSUP
    if (error == EOPNOTSUPP)
        return true;
#endif
    return error == ENOTSUP;
}

static inline enum tenon_file_type type_from_mode(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG: return TENON_FILE_REGULAR;
    case S_IFDIR: return TENON_FILE_FOLDER;
    case S_IFLNK: return TENON_FILE_LINK;
    case S_IFIFO: return TENON_FILE_FIFO;
    case S_IFSOCK: return TENON_FILE_SOCKET;
    default: return TENON_FILE_DEVICE;
    }
}

/* `result` is that of the call that filled `status`. Returns its errno, or 0. */
static inline int info_from_status(int result, struct stat *status, tenon_file_info *info) {
    if (result < 0) {
        *status = (struct stat){0};
        *info = (tenon_file_info){0};
        return errno;
    }
    *info = (tenon_file_info){.type = type_from_mode(status->st_mode),
                              .mode = status->st_mode & 07777,
                              .links = status->st_nlink,
                              .size = status->st_size,
                              .size_on_disk = (int64_t)status->st_blocks * 512,
                              .id = {(uint64_t)status->st_dev, status->st_ino},
                              .modified = status->st_mtim,
                              .accessed = status->st_atim};
    return 0;
}

#endif
