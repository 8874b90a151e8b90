#include "disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

/* Closes `file`, and returns `fine` with the errno that explains it. */
static bool close_after(int file, bool fine) {
    int cause = errno;
    bool closed = close(file) == 0;
    return fine ? closed : fail_with(cause);
}

static bool join(char path[PATH_MAX], const char *start, size_t size, const char *end) {
    return snprintf(path, PATH_MAX, "%.*s%s", (int)size, start, end) < PATH_MAX ||
           fail_with(ENAMETOOLONG);
}

/* Some file systems cannot sync a folder, and one that may be entered may not be readable. SQLite
 * lets both pass too. */
static void sync_folder(const char *start, size_t size, const char *end) {
    char path[PATH_MAX];
    int folder = join(path, start, size, end) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0)
        close_after(folder, tenon_file_sync(folder));
}

bool store_make_parents(const char *path) {
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        size_t size = (size_t)(slash - path);
        char folder[PATH_MAX];
        if (!join(folder, path, size, ""))
            return false;
        if (access(folder, F_OK) == 0)
            continue;
        if (mkdir(folder, 0700) < 0 && errno != EEXIST)
            return false;
        sync_folder(path, size, "/..");
    }
    return true;
}

bool store_make_file(const char *path) {
    if (!store_make_parents(path))
        return false;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file < 0 ? errno == EEXIST : close_after(file, true);
}

static bool write_all(int file, tenon_string bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(file, bytes.data + done, bytes.size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool store_replace_file(const char *path, tenon_string bytes) {
    const char *slash = strrchr(path, '/');
    size_t folder_size = slash ? (size_t)(slash + 1 - path) : 0;
    char draft[PATH_MAX];
    if (!store_make_parents(path) || !join(draft, path, folder_size, ".tenon-XXXXXX"))
        return false;
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;
    if (close_after(file, write_all(file, bytes) && tenon_file_sync(file)) &&
        rename(draft, path) == 0) {
        sync_folder(path, folder_size, ".");
        return true;
    }
    int cause = errno;
    unlink(draft);
    return fail_with(cause);
}

static bool read_all(int file, size_t limit, tenon_buffer *out) {
    struct stat status;
    if (fstat(file, &status) < 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return fail_with(EINVAL);
    if ((uint64_t)status.st_size > limit)
        return fail_with(EFBIG);

    size_t left = (size_t)status.st_size;
    if (!tenon_buffer_reserve(out, left))
        return fail_with(ENOMEM);
    for (ssize_t count = 1; left && count;) {
        count = read(file, out->data + out->size, left);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0) {
            out->size += (size_t)count;
            left -= (size_t)count;
        }
    }
    return true;
}

bool store_read_file(int folder, const char *name, size_t limit, tenon_buffer *out) {
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    return file >= 0 && close_after(file, read_all(file, limit, out));
}
