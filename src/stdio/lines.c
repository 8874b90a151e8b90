#include "stdio/lines.h"

#include <errno.h>

/* A line at the limit may have a BOM and a carriage return besides. */
enum { READ_SIZE = 64 << 10, LONGEST_KEPT = TENON_JSON_MAX_BYTES + 4, HUGE_BUFFER = 8 << 20 };

void tenon_give_back_if_huge(tenon_buffer *buffer) {
    if (!buffer->size && buffer->capacity > HUGE_BUFFER)
        tenon_buffer_free(buffer);
}

static void drop_served(tenon_lines *lines) {
    tenon_buffer *bytes = &lines->bytes;
    if (!lines->start)
        return;
    bytes->size -= lines->start;
    lines->searched -= lines->start;
    memmove(bytes->data, bytes->data + lines->start, bytes->size);
    lines->start = 0;
    tenon_give_back_if_huge(bytes);
}

static void skim_until(tenon_lines *lines, tenon_session *session, size_t end) {
    tenon_session_skim(session,
                       (tenon_string){lines->bytes.data + lines->start, end - lines->start});
    lines->start = end;
}

tenon_string tenon_lines_read(tenon_lines *lines, tenon_stream *input, tenon_session *session) {
    tenon_buffer *bytes = &lines->bytes;
    if (bytes->size >= READ_SIZE / 2)
        tenon_stream_widen(input);
    if (!tenon_buffer_reserve(bytes, READ_SIZE)) {
        session->broken |= !bytes->size;
        bytes->failed = false;
        lines->fate = LINE_WITHOUT_MEMORY;
        return (tenon_string){0};
    }
    char *fresh = bytes->data + bytes->size;
    ssize_t size = read(input->fd, fresh, bytes->capacity - bytes->size - 1);
    if (size <= 0) {
        lines->ended = size == 0 || (errno != EAGAIN && errno != EINTR);
        lines->fault = lines->ended && size ? errno : 0;
        return (tenon_string){0};
    }
    bytes->size += (size_t)size;
    return (tenon_string){fresh, (size_t)size};
}

tenon_string tenon_lines_unserved(const tenon_lines *lines) {
    size_t size = lines->bytes.size - lines->start;
    return (tenon_string){size ? lines->bytes.data + lines->start : NULL, size};
}

static void serve_line(tenon_lines *lines, tenon_session *session, size_t end) {
    const char *start = lines->bytes.data + lines->start;
    if (lines->fate == LINE_KEPT) {
        tenon_session_read(session, (tenon_string){start, end - lines->start});
    } else {
        skim_until(lines, session, end);
        tenon_session_refuse_skimmed(session, lines->fate == LINE_TOO_LONG);
    }
    lines->fate = LINE_KEPT;
    lines->start = lines->searched = end + (end < lines->bytes.size);
}

bool tenon_lines_serve(tenon_lines *lines, tenon_session *session) {
    tenon_buffer *bytes = &lines->bytes;
    for (;;) {
        size_t left = bytes->size - lines->searched;
        const char *end = left ? memchr(bytes->data + lines->searched, '\n', left) : NULL;
        lines->searched = end ? (size_t)(end - bytes->data) : bytes->size;
        bool has_begun = lines->start < bytes->size || lines->fate != LINE_KEPT;
        if (!end && !(lines->ended && has_begun))
            break;
        if (!tenon_session_has_room(session))
            return false;
        serve_line(lines, session, lines->searched);
    }

    if (lines->fate == LINE_KEPT && bytes->size - lines->start > LONGEST_KEPT)
        lines->fate = LINE_TOO_LONG;
    if (lines->fate != LINE_KEPT && bytes->size)
        skim_until(lines, session, bytes->size);
    drop_served(lines);
    return true;
}
