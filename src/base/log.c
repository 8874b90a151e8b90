#include "base/log.h"

#include <stdio.h>

#include "os/log.h"

/* The lack of memory may be the very thing to tell. A long line is cut. */
TENON_PRINTF(2, 0)
static void log_without_memory(const char *prefix, const char *format, va_list values) {
    char message[2048], line[4096];
    vsnprintf(message, sizeof message, format, values);
    snprintf(line, sizeof line, "%.200s: %s\n", prefix, message);
    tenon_log_to_stderr(tenon_string_of(line));
}

void tenon_log(const char *prefix, const char *format, ...) {
    tenon_buffer line = {0};
    tenon_buffer_printf(&line, "%s: ", prefix);
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(&line, format, values);
    va_end(values);
    tenon_buffer_putc(&line, '\n');
    tenon_log_to_stderr(tenon_buffer_string(&line));
    if (line.failed) {
        va_start(values, format);
        log_without_memory(prefix, format, values);
        va_end(values);
    }
    tenon_buffer_free(&line);
}
