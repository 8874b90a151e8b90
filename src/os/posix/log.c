#include "os/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

int tenon_log_open(const char *path, tenon_log_target *target) {
    int fd = strcmp(path, "-") == 0
                 ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                 : open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    struct stat status;
    *target = (tenon_log_target){fd, !fstat(fd, &status) && S_ISREG(status.st_mode)};
    return 0;
}

bool tenon_log_make_private(tenon_log_target target) {
    struct stat status;
    return !target.is_regular || (!fstat(target.file, &status) && status.st_uid == geteuid() &&
                                  !fchmod(target.file, status.st_mode & S_IRWXU));
}

/* O_NONBLOCK would reach every process that shares the descriptor, so ask first instead: once
 * poll says that there is room, PIPE_BUF bytes fit. POLLNVAL is no reason to stop: macOS says it of
 * a terminal. */
static size_t room_for(tenon_log_target target, tenon_string lines) {
    if (target.is_regular)
        return lines.size;
    struct pollfd room = {.fd = target.file, .events = POLLOUT};
    if (poll(&room, 1, 0) != 1 || room.revents & (POLLERR | POLLHUP))
        return 0;
    size_t size = lines.size < PIPE_BUF ? lines.size : PIPE_BUF, whole = size;
    while (whole && lines.data[whole - 1] != '\n')
        whole--;
    return whole ? whole : size;
}

size_t tenon_log_write(tenon_log_target target, tenon_string lines) {
    size_t done = 0;
    while (done < lines.size) {
        size_t size = room_for(target, (tenon_string){lines.data + done, lines.size - done});
        ssize_t written = size ? write(target.file, lines.data + done, size) : 0;
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            break;
        done += (size_t)written;
    }
    return done;
}

void tenon_log_to_stderr(tenon_string lines) {
    tenon_log_write((tenon_log_target){.file = STDERR_FILENO}, lines);
}
