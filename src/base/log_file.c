#include "base/log_file.h"

bool tenon_log_file_open(tenon_log_file *log, const char *path, tenon_error *error) {
    *log = (tenon_log_file){0};
    int fault = tenon_log_open(path, &log->target);
    return !fault || tenon_error_set(error, "cannot open the log '%s': %s", path, strerror(fault));
}

tenon_buffer *tenon_log_file_begin(tenon_log_file *log, const char *opening) {
    struct timespec now;
    struct tm parts;
    timespec_get(&now, TIME_UTC);
    if (now.tv_sec != log->second && tenon_utc_time_of(now.tv_sec, &parts))
        strftime(log->stamp, sizeof log->stamp, "%Y-%m-%dT%H:%M:%S.", &parts);
    log->second = now.tv_sec;

    tenon_buffer *line = &log->lines;
    tenon_buffer_puts(line, log->ends_mid_line && !line->size ? "\n" : "");
    tenon_buffer_puts(line, opening);
    tenon_buffer_puts(line, log->stamp);
    for (int unit = 100000; unit >= 1000; unit /= 10)
        tenon_buffer_putc(line, (char)('0' + now.tv_nsec / 1000 / unit % 10));
    tenon_buffer_putc(line, 'Z');
    return line;
}

void tenon_log_file_flush(tenon_log_file *log) {
    if (!log->lines.size && !log->lines.failed)
        return;
    tenon_string lines = tenon_buffer_string(&log->lines);
    size_t written = tenon_log_write(log->target, lines);
    if (written)
        log->ends_mid_line = lines.data[written - 1] != '\n';
    log->lines.size = 0;
    log->lines.failed = false;
}

void tenon_log_file_close(tenon_log_file *log) {
    tenon_log_file_flush(log);
    tenon_buffer_free(&log->lines);
    tenon_file_close(&log->target.file);
}
