#include "stdio/trace.h"

#include <uv.h>

bool tenon_trace_open(tenon_log_file *trace, const char *path, tenon_error *error) {
    if (!tenon_log_file_open(trace, path, error))
        return false;
    if (strcmp(path, "-") == 0 || tenon_log_make_private(trace->target))
        return true;
    tenon_log_file_close(trace);
    return tenon_error_set(error, "cannot make the trace '%s' private; name a file of your own",
                           path);
}

/* A client may run two servers at once, so each line names its process. */
static void write_line(tenon_log_file *trace, uv_pid_t pid, const char *kind, const char *mark,
                       tenon_string text) {
    tenon_buffer *line = tenon_log_file_begin(trace, "");
    tenon_buffer_printf(line, " %ld %s%s ", (long)pid, kind, mark);
    tenon_buffer_append(line, text.data, text.size);
    tenon_buffer_putc(line, '\n');
}

/* Part of a line is written at once too: a client that never ends its line is one to look into. */
void tenon_trace_bytes(tenon_log_file *trace, const char *direction, tenon_string bytes) {
    if (!trace)
        return;
    uv_pid_t pid = uv_os_getpid();
    for (size_t at = 0; at < bytes.size;) {
        const char *start = bytes.data + at, *end = memchr(start, '\n', bytes.size - at);
        tenon_string text = {start, end ? (size_t)(end - start) : bytes.size - at};
        write_line(trace, pid, direction, end ? "" : "+", text);
        at += text.size + 1;
    }
    tenon_log_file_flush(trace);
}

void tenon_trace_event(tenon_log_file *trace, const char *event) {
    if (!trace)
        return;
    write_line(trace, uv_os_getpid(), "note", "", tenon_string_of(event));
    tenon_log_file_flush(trace);
}
