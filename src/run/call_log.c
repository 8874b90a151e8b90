#include "run/call_log.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"

bool tenon_call_log_open(tenon_call_log *log, const char *path, tenon_error *error) {
    int fd = strcmp(path, "-") == 0
                 ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                 : open(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return tenon_error_set(error, "cannot open the log '%s': %s", path, strerror(errno));
    struct stat status;
    *log = (tenon_call_log){.fd = fd, .is_file = !fstat(fd, &status) && S_ISREG(status.st_mode)};
    return true;
}

static void write_time(tenon_call_log *log) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != log->second && gmtime_r(&now.tv_sec, &parts))
        strftime(log->stamp, sizeof log->stamp, "%Y-%m-%dT%H:%M:%S.", &parts);
    log->second = now.tv_sec;
    tenon_buffer_puts(&log->lines, log->stamp);
    for (long unit = 100000000; unit >= 1000000; unit /= 10)
        tenon_buffer_putc(&log->lines, (char)('0' + now.tv_nsec / unit % 10));
}

static void note_call(void *state, const tenon_request *request, void *note,
                      const tenon_result *result) {
    (void)note;
    tenon_call_log *log = state;
    size_t result_bytes = 0;
    for (size_t i = 0; result->outcome != TENON_CANCELLED && i < result->block_count; i++)
        result_bytes += result->blocks[i].data.size;

    /* A tool's name needs no escapes: registration saw to that. */
    tenon_buffer *line = &log->lines;
    tenon_buffer_puts(line, log->ends_mid_line && !line->size ? "\n" : "");
    tenon_buffer_puts(line, "{\"time\":\"");
    write_time(log);
    tenon_buffer_puts(line, "Z\",\"tool\":\"");
    tenon_buffer_puts(line, tenon_tool_key(request->tool));
    tenon_buffer_puts(line, "\",\"duration_ms\":");
    tenon_buffer_number(line, (double)(int64_t)(request->seconds * 1e6) / 1e3);
    tenon_buffer_puts(line, ",\"outcome\":\"");
    tenon_buffer_puts(line, tenon_outcome_name(result->outcome));
    tenon_buffer_puts(line, "\",\"request_bytes\":");
    tenon_buffer_integer(line, (int64_t)request->size);
    tenon_buffer_puts(line, ",\"result_bytes\":");
    tenon_buffer_integer(line, (int64_t)result_bytes);
    tenon_buffer_puts(line, "}\n");
}

static void write_lines(void *state) {
    tenon_call_log *log = state;
    if (!log->lines.size)
        return;
    tenon_string lines = tenon_buffer_string(&log->lines);
    ssize_t written = log->is_file ? write(log->fd, lines.data, lines.size)
                                   : (ssize_t)tenon_log_write(log->fd, lines);
    if (written > 0)
        log->ends_mid_line = lines.data[written - 1] != '\n';
    log->lines.size = 0;
    log->lines.failed = false;
}

tenon_middleware tenon_call_log_middleware(tenon_call_log *log) {
    return (tenon_middleware){.state = log, .after = note_call, .flush = write_lines};
}

void tenon_call_log_close(tenon_call_log *log) {
    write_lines(log);
    tenon_buffer_free(&log->lines);
    close(log->fd);
}
