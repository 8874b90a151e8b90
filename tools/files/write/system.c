#include "system.h"

#include "answer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __APPLE__
#include <copyfile.h>
#else
#include <sys/xattr.h>
#endif

/* For a file system, such as NFS, whose rename cannot be told to spare what is there. */
static int rename_by_link(int from_folder, const char *from, int to_folder, const char *to) {
    if (linkat(from_folder, from, to_folder, to, 0) == 0) {
        int error = unlinkat(from_folder, from, 0) ? errno : 0;
        if (error)
            unlinkat(to_folder, to, 0);
        return error;
    }
    if (errno != EPERM && errno != ENOTSUP && errno != ENOSYS && errno != EMLINK)
        return errno;

    /* A folder, or a disk without links: all that is left is to look first. */
    struct stat status;
    if (fstatat(to_folder, to, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return EEXIST;
    return errno != ENOENT || renameat(from_folder, from, to_folder, to) ? errno : 0;
}

int files_rename_new(int from_folder, const char *from, int to_folder, const char *to) {
#ifdef __APPLE__
    int failed = renameatx_np(from_folder, from, to_folder, to, RENAME_EXCL);
#else
    int failed = renameat2(from_folder, from, to_folder, to, RENAME_NOREPLACE);
#endif
    if (failed && (errno == EINVAL || errno == ENOTSUP || errno == ENOSYS))
        return rename_by_link(from_folder, from, to_folder, to);
    return failed ? errno : 0;
}

int files_sync(int file) {
    return tenon_file_sync(file) ? 0 : errno;
}

#ifdef __APPLE__

int files_copy_attributes(int from, int to) {
    return fcopyfile(from, to, NULL, COPYFILE_XATTR | COPYFILE_ACL) ? errno : 0;
}

int files_copy_times(const struct stat *status, int to) {
    return futimens(to, (struct timespec[]){status->st_atimespec, status->st_mtimespec}) ? errno
                                                                                         : 0;
}

time_t files_birth_time(const tenon_place *place) {
    return place->status.st_birthtime < 0 ? 0 : place->status.st_birthtime;
}

#else

/* The kernel's limit on a list of names, and on a value. */
enum { MAX_ATTRIBUTE = 64 << 10 };

static int list_attributes(int file, tenon_buffer *names) {
    ssize_t size = flistxattr(file, NULL, 0);
    if (size > 0 && !tenon_buffer_reserve(names, MAX_ATTRIBUTE))
        return ENOMEM;
    if (size > 0)
        size = flistxattr(file, names->data, MAX_ATTRIBUTE);
    if (size < 0)
        return errno == ENOTSUP ? 0 : errno;
    names->size = (size_t)size;
    return 0;
}

/* Leaves alone a value that is right already, such as a security label that only root may set. */
static int copy_attribute(int from, int to, const char *name, tenon_buffer *scratch) {
    char *wanted = tenon_buffer_reserve(scratch, 2 * MAX_ATTRIBUTE);
    if (!wanted)
        return ENOMEM;
    ssize_t size = fgetxattr(from, name, wanted, MAX_ATTRIBUTE);
    if (size < 0)
        return errno != ENODATA || fremovexattr(to, name) ? errno : 0;

    char *present = wanted + MAX_ATTRIBUTE;
    if (fgetxattr(to, name, present, MAX_ATTRIBUTE) == size && !memcmp(wanted, present, size))
        return 0;
    return fsetxattr(to, name, wanted, (size_t)size, 0) ? errno : 0;
}

int files_copy_attributes(int from, int to) {
    SCOPED(tenon_buffer_free) tenon_buffer scratch = {0};
    /* The new file's own names count too: it may have inherited an access list from its folder. */
    const int files[] = {to, from};
    int error = 0;
    for (size_t i = 0; i < TENON_COUNT(files) && !error; i++) {
        SCOPED(tenon_buffer_free) tenon_buffer names = {0};
        error = list_attributes(files[i], &names);
        for (size_t at = 0; at < names.size && !error; at += strlen(names.data + at) + 1)
            error = copy_attribute(from, to, names.data + at, &scratch);
    }
    return error;
}

int files_copy_times(const struct stat *status, int to) {
    return futimens(to, (struct timespec[]){status->st_atim, status->st_mtim}) ? errno : 0;
}

time_t files_birth_time(const tenon_place *place) {
    struct statx status;
    bool known =
        statx(place->folder, place->name, AT_SYMLINK_NOFOLLOW, STATX_BTIME, &status) == 0 &&
        (status.stx_mask & STATX_BTIME);
    return known ? status.stx_btime.tv_sec : 0;
}

#endif
