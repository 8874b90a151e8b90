#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "base/system.h"

bool tenon_file_read(int fd, tenon_buffer *contents) {
    enum { READ_SIZE = 64 << 10 };
    for (off_t at = 0;;) {
        char *room = tenon_buffer_reserve(contents, READ_SIZE);
        if (!room) {
            errno = ENOMEM;
            return false;
        }
        ssize_t size = pread(fd, room, READ_SIZE, at);
        if (size < 0 && errno == EINTR)
            continue;
        if (size <= 0)
            return size == 0;
        contents->size += (size_t)size;
        at += size;
    }
}

bool tenon_file_write(int fd, tenon_string bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t size = write(fd, bytes.data + done, bytes.size - done);
        if (size < 0 && errno != EINTR)
            return false;
        done += size < 0 ? 0 : (size_t)size;
    }
    return true;
}

int tenon_file_scratch(void) {
    static const char name[] = "/tenon-XXXXXX";
    char path[TENON_PATH_MAX];
    size_t size = sizeof path - sizeof name;
    int error = uv_os_tmpdir(path, &size);
    if (error) {
        errno = -error;
        return -1;
    }
    memcpy(path + size, name, sizeof name);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    return fd;
}

bool tenon_file_is_unchanged(const struct stat *before, const struct stat *now) {
    struct timespec first = tenon_system_modified(before), second = tenon_system_modified(now);
    return before->st_dev == now->st_dev && before->st_ino == now->st_ino &&
           before->st_size == now->st_size && before->st_mode == now->st_mode &&
           first.tv_sec == second.tv_sec && first.tv_nsec == second.tv_nsec;
}
