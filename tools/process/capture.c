#include "capture.h"

#include <inttypes.h>

enum { MAX_CONTINUATION = 3 };

void process_capture_add(process_capture *capture, const char *bytes, size_t size) {
    size_t held = process_capture_is_cut(capture) ? sizeof capture->bytes : (size_t)capture->total;
    size_t room = sizeof capture->bytes - held, fitting = size < room ? size : room;
    memcpy(capture->bytes + held, bytes, fitting);
    capture->total += size;

    size_t pushing = size - fitting < PROCESS_KEPT ? size - fitting : PROCESS_KEPT;
    if (!pushing)
        return;
    char *tail = capture->bytes + PROCESS_KEPT;
    memmove(tail, tail + pushing, PROCESS_KEPT - pushing);
    memcpy(tail + PROCESS_KEPT - pushing, bytes + size - pushing, pushing);
}

/* The head's size without a last character that is not whole. */
static size_t whole_head(const char *head) {
    size_t last = PROCESS_KEPT - 1;
    while (PROCESS_KEPT - last <= MAX_CONTINUATION && tenon_utf8_is_continuation(head[last]))
        last--;
    return last + tenon_utf8_prefix((tenon_string){head + last, PROCESS_KEPT - last});
}

void process_capture_write(const process_capture *capture, tenon_buffer *out) {
    if (!process_capture_is_cut(capture)) {
        tenon_buffer_append(out, capture->bytes, (size_t)capture->total);
        return;
    }

    const char *end = capture->bytes + sizeof capture->bytes;
    size_t head = whole_head(capture->bytes), tail = PROCESS_KEPT;
    while (PROCESS_KEPT - tail < MAX_CONTINUATION && tenon_utf8_is_continuation(*(end - tail)))
        tail--;
    tenon_buffer_append(out, capture->bytes, head);
    tenon_buffer_printf(out, "\n[... %" PRIu64 " bytes left out ...]\n",
                        capture->total - head - tail);
    tenon_buffer_append(out, end - tail, tail);
}
