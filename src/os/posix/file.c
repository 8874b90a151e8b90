/* file.c - open files. */
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>
#include <uv.h>

#include "os/posix/status.h"

void tenon_file_close(tenon_file *file) {
    if (*file >= 0)
        close(*file);
    *file = TENON_NO_FILE;
}

int tenon_file_describe_natively(tenon_file file, tenon_file_info *info, struct stat *native) {
    return info_from_status(fstat(file, native), native, info);
}

int tenon_file_describe(tenon_file file, tenon_file_info *info) {
    return tenon_file_describe_natively(file, info, &(struct stat){0});
}

int tenon_file_read_until_end(tenon_file file, int64_t offset, size_t size, tenon_buffer *out) {
    if (!tenon_buffer_reserve(out, size))
        return ENOMEM;
    for (size_t done = 0; done < size;) {
        char *room = out->data + out->size;
        ssize_t got = offset == TENON_AT_POSITION
                          ? read(file, room, size - done)
                          : pread(file, room, size - done, offset + (off_t)done);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got ? errno : 0;
        out->size += (size_t)got;
        done += (size_t)got;
    }
    return 0;
}

int tenon_file_write(tenon_file file, int64_t offset, tenon_string bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put =
            offset == TENON_AT_POSITION
                ? write(file, bytes.data + done, bytes.size - done)
                : pwrite(file, bytes.data + done, bytes.size - done, offset + (off_t)done);
        if (put < 0 && errno != EINTR)
            return errno;
        done += put < 0 ? 0 : (size_t)put;
    }
    return 0;
}

int tenon_file_resize(tenon_file file, int64_t size) {
    return ftruncate(file, size) ? errno : 0;
}

bool tenon_file_sync(tenon_file file) {
#ifdef __APPLE__
    if (fcntl(file, F_BARRIERFSYNC) == 0) /* not every file system has it */
        return true;
#endif
    /* EINVAL is a file system that has no such thing, and so nothing to wait for. */
    return fsync(file) == 0 || errno == EINVAL;
}

void tenon_file_start_sync(tenon_file file) {
#ifdef __linux__
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE); /* the sync itself reports any failure */
#else
    (void)file;
#endif
}

int tenon_file_create_scratch(tenon_file *file) {
    static const char name[] = "/tenon-XXXXXX";
    char path[TENON_PATH_MAX];
    size_t size = sizeof path - sizeof name;
    *file = TENON_NO_FILE;
    int error = -uv_os_tmpdir(path, &size);
    if (error)
        return error;
    memcpy(path + size, name, sizeof name);
    if ((*file = mkostemp(path, O_CLOEXEC)) < 0)
        return errno;
    unlink(path);
    return 0;
}

int tenon_file_lock(tenon_file file) {
    return flock(file, LOCK_EX | LOCK_NB) ? errno : 0;
}

/* macOS is not asked: from within data, its SEEK_DATA can skip to the data after the next hole. */
void tenon_file_find_data(tenon_file file, int64_t from, int64_t *start, int64_t *end) {
#ifdef __linux__
    *start = lseek(file, from, SEEK_DATA);
    if (*start < 0)
        *start = errno == ENXIO ? lseek(file, 0, SEEK_END) : from;
    *end = lseek(file, *start, SEEK_HOLE);
#else
    (void)file;
    *start = *end = from;
#endif
}

int tenon_file_rewind(tenon_file file) {
    return lseek(file, 0, SEEK_SET) < 0 ? errno : 0;
}

void tenon_file_allow_holes(tenon_file model, tenon_file file) {
    (void)model, (void)file;
}

bool tenon_is_unsupported(int error) {
    /* EINVAL is an owner that has no number in this namespace; EBUSY a file that is mounted. */
    return error == EACCES || error == EPERM || is_not_supported(error) || error == ENOSYS ||
           error == EINVAL || error == EROFS || error == EBUSY || error == EXDEV ||
           error == EMLINK || error == ENOLCK;
}
