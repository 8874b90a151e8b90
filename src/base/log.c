#include "base/log.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* O_NONBLOCK would reach every process that shares the descriptor, so ask first instead: once
 * poll says that there is room, PIPE_BUF bytes fit. POLLNVAL is no reason to stop: macOS says it of
 * a terminal. */
size_t tenon_log_write(int fd, tenon_string lines) {
    size_t done = 0;
    while (done < lines.size) {
        struct pollfd room = {.fd = fd, .events = POLLOUT};
        if (poll(&room, 1, 0) != 1 || room.revents & (POLLERR | POLLHUP))
            break;

        size_t size = lines.size - done < PIPE_BUF ? lines.size - done : PIPE_BUF, whole = size;
        while (whole && lines.data[done + whole - 1] != '\n')
            whole--;
        ssize_t written = write(fd, lines.data + done, whole ? whole : size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            break;
        done += (size_t)written;
    }
    return done;
}

/* The lack of memory may be the very thing to tell. A long line is cut. */
TENON_PRINTF(2, 0)
static void log_without_memory(const char *prefix, const char *format, va_list values) {
    char message[PIPE_BUF / 2], line[PIPE_BUF];
    vsnprintf(message, sizeof message, format, values);
    snprintf(line, sizeof line, "%.200s: %s\n", prefix, message);
    tenon_log_write(STDERR_FILENO, tenon_string_of(line));
}

void tenon_log(const char *prefix, const char *format, ...) {
    tenon_buffer line = {0};
    tenon_buffer_printf(&line, "%s: ", prefix);
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(&line, format, values);
    va_end(values);
    tenon_buffer_putc(&line, '\n');
    tenon_log_write(STDERR_FILENO, tenon_buffer_string(&line));
    if (line.failed) {
        va_start(values, format);
        log_without_memory(prefix, format, values);
        va_end(values);
    }
    tenon_buffer_free(&line);
}
