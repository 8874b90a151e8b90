#include "base/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"

bool tenon_log_file_open(tenon_log_file *log, const char *path, tenon_error *error) {
    int fd = strcmp(path, "-") == 0
                 ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                 : open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return tenon_error_set(error, "cannot open the log '%s': %s", path, strerror(errno));
    struct stat status;
    *log = (tenon_log_file){.fd = fd, .is_file = !fstat(fd, &status) && S_ISREG(status.st_mode)};
    return true;
}

tenon_buffer *tenon_log_file_begin(tenon_log_file *log, const char *opening) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != log->second && gmtime_r(&now.tv_sec, &parts))
        strftime(log->stamp, sizeof log->stamp, "%Y-%m-%dT%H:%M:%S.", &parts);
    log->second = now.tv_sec;

    tenon_buffer *line = &log->lines;
    tenon_buffer_puts(line, log->ends_mid_line && !line->size ? "\n" : "");
    tenon_buffer_puts(line, opening);
    tenon_buffer_puts(line, log->stamp);
    for (long unit = 100000000; unit >= 1000000; unit /= 10)
        tenon_buffer_putc(line, (char)('0' + now.tv_nsec / unit % 10));
    tenon_buffer_putc(line, 'Z');
    return line;
}

void tenon_log_file_flush(tenon_log_file *log) {
    if (!log->lines.size && !log->lines.failed)
        return;
    tenon_string lines = tenon_buffer_string(&log->lines);
    ssize_t whole = log->is_file ? write(log->fd, lines.data, lines.size) : 0;
    size_t written = whole < 0 ? 0 : (size_t)whole;
    written += tenon_log_write(log->fd, (tenon_string){lines.data + written, lines.size - written});
    if (written)
        log->ends_mid_line = lines.data[written - 1] != '\n';
    log->lines.size = 0;
    log->lines.failed = false;
}

void tenon_log_file_close(tenon_log_file *log) {
    tenon_log_file_flush(log);
    tenon_buffer_free(&log->lines);
    close(log->fd);
}
