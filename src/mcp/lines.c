/* lines.c - from a session's input to its lines, in bounded memory; and its output. */
#include "mcp/methods.h"

/* A line at the limit may have a BOM and a carriage return besides. */
enum { READ_SIZE = 64 << 10, LONGEST_KEPT = TENON_JSON_MAX_BYTES + 4, HUGE_BUFFER = 8 << 20 };

static void drop_front(tenon_buffer *buffer, size_t size) {
    if (!size)
        return;
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size);
    if (!buffer->size && buffer->capacity > HUGE_BUFFER)
        tenon_buffer_free(buffer);
}

/* A client that reads nothing is still heard for a while, since it may be about to cancel. */
static bool takes_lines(const tenon_session *session) {
    enum { MOST_EXCESS = 16 << 20 };
    return session->excess < MOST_EXCESS && !tenon_held_calls_stop_input(session);
}

bool tenon_session_wants_input(const tenon_session *session) {
    return !session->closing && !session->in.ended && takes_lines(session);
}

tenon_buffer *tenon_session_input(tenon_session *session) {
    tenon_buffer *bytes = &session->in.bytes;
    if (tenon_buffer_reserve(bytes, READ_SIZE))
        return bytes;
    session->broken |= !bytes->size;
    bytes->failed = false;
    session->in.fate = LINE_WITHOUT_MEMORY;
    return NULL;
}

void tenon_session_end_input(tenon_session *session) {
    session->in.ended = true;
}

static void skip_until(tenon_session *session, size_t end) {
    struct lines *in = &session->in;
    tenon_session_skip(session, (tenon_string){in->bytes.data + in->start, end - in->start});
    in->start = end;
}

static void serve_line(tenon_session *session, size_t end) {
    struct lines *in = &session->in;
    bool was_backed_up = tenon_session_is_backed_up(session);
    size_t size = end - in->start, output_before = session->out.size;
    if (in->fate == LINE_KEPT) {
        tenon_session_read(session, (tenon_string){in->bytes.data + in->start, size});
    } else {
        skip_until(session, end);
        tenon_session_refuse_skipped(session, in->fate == LINE_TOO_LONG);
    }
    if (was_backed_up)
        session->excess += size + session->out.size - output_before;
    in->fate = LINE_KEPT;
    in->start = in->searched = end + (end < in->bytes.size);
}

bool tenon_lines_serve(tenon_session *session) {
    struct lines *in = &session->in;
    tenon_buffer *bytes = &in->bytes;
    bool served = false;
    for (;; served = true) {
        size_t left = bytes->size - in->searched;
        const char *end = left ? memchr(bytes->data + in->searched, '\n', left) : NULL;
        in->searched = end ? (size_t)(end - bytes->data) : bytes->size;
        bool has_begun = in->start < bytes->size || in->fate != LINE_KEPT;
        if (!end && !(in->ended && has_begun))
            break;
        if (!takes_lines(session))
            return served;
        serve_line(session, in->searched);
    }

    if (in->fate == LINE_KEPT && bytes->size - in->start > LONGEST_KEPT)
        in->fate = LINE_TOO_LONG;
    if (in->fate != LINE_KEPT && bytes->size)
        skip_until(session, bytes->size);
    drop_front(bytes, in->start);
    in->searched -= in->start;
    in->start = 0;
    return served;
}

tenon_string tenon_session_output(const tenon_session *session) {
    size_t size = session->out.size - session->sent;
    return (tenon_string){size ? session->out.data + session->sent : NULL, size};
}

/* Moving the rest down only when it is the smaller part keeps the cost linear. */
void tenon_session_note_sent(tenon_session *session, size_t size) {
    session->sent += size;
    if (!tenon_session_is_backed_up(session))
        session->excess = 0;
    if (session->out.size - session->sent > session->sent)
        return;
    drop_front(&session->out, session->sent);
    session->sent = 0;
}

void tenon_session_trim(tenon_session *session) {
    if (!session->in.bytes.size)
        tenon_buffer_free(&session->in.bytes);
    if (!session->out.size)
        tenon_buffer_free(&session->out);
}
