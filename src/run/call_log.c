#include "run/call_log.h"

static void note_call(void *log, const tenon_request *request, void *note,
                      const tenon_result *result) {
    (void)note;
    size_t result_bytes = 0;
    for (size_t i = 0; result->outcome != TENON_CANCELLED && i < result->block_count; i++)
        result_bytes += result->blocks[i].data.size;

    /* A tool's name needs no escapes: registration saw to that. */
    tenon_buffer *line = tenon_log_file_begin(log, "{\"time\":\"");
    tenon_buffer_puts(line, "\",\"tool\":\"");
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

static void write_lines(void *log) {
    tenon_log_file_flush(log);
}

tenon_middleware tenon_call_log_middleware(tenon_log_file *log) {
    return (tenon_middleware){.state = log, .after = note_call, .flush = write_lines};
}
