/* held_calls.c - calls that were read while the session had no room for them.
 *
 * Reading goes on, since a response, a ping or a cancellation may lie behind them. They are kept as
 * text, which is far smaller than a job, and begin in the order that they came.
 */
#include <stdlib.h>

#include "mcp/methods.h"

enum { MOST_HELD = 16384, MOST_HELD_BYTES = 256 << 20 };

struct held_call {
    struct link link;
    struct request request;
    tenon_string text;
    char bytes[]; /* of the id and of the text */
};

static bool has_room_for_calls(const tenon_session *session) {
    return !session->holds_calls && !tenon_session_is_backed_up(session) &&
           tenon_client_has_room(&session->client);
}

static bool is_full(const tenon_session *session) {
    return session->held_count >= MOST_HELD || session->held_bytes >= MOST_HELD_BYTES;
}

bool tenon_held_calls_stop_input(const tenon_session *session) {
    return is_full(session) && !tenon_client_requests_are_awaited(session);
}

bool tenon_held_calls_take(const struct message *message) {
    const struct request *request = &message->request;
    tenon_session *session = request->session;
    if (!session->held_count && has_room_for_calls(session))
        return false;
    if (is_full(session) && tenon_client_requests_are_awaited(session)) {
        tenon_reply_error(request, RPC_INVALID_REQUEST,
                          "Invalid request: too many calls are waiting; answer the server's "
                          "request, and send this one again");
        return true;
    }

    tenon_string id = request->id, text = message->text;
    struct held_call *held = malloc(sizeof *held + id.size + text.size);
    if (!held) {
        tenon_reply_no_memory(request);
        return true;
    }
    held->request = *request;
    held->request.id.data = memcpy(held->bytes, id.data, id.size);
    held->text = (tenon_string){memcpy(held->bytes + id.size, text.data, text.size), text.size};
    if (request->batch)
        request->batch->holders++;
    list_append(&session->held, &held->link);
    session->held_count++;
    session->held_bytes += id.size + text.size;
    return true;
}

static void drop(struct held_call *held) {
    tenon_session *session = held->request.session;
    list_remove(&held->link);
    session->held_count--;
    session->held_bytes -= held->request.id.size + held->text.size;
    tenon_batch_release(held->request.batch, session);
    free(held);
}

bool tenon_held_calls_begin(tenon_session *session) {
    size_t before = session->held_count;
    LIST_EACH(link, &session->held) {
        if (!has_room_for_calls(session))
            break;
        struct held_call *held = ITEM_OF(link, struct held_call, link);
        json_t *root = tenon_json_parse(held->text, 0, NULL);
        if (root)
            tenon_begin_call(&(struct message){.request = held->request,
                                               .text = held->text,
                                               .root = root,
                                               .params = json_object_get(root, "params")});
        else /* it was parsed once before, so nothing else can be wrong */
            tenon_reply_no_memory(&held->request);
        json_decref(root);
        drop(held);
    }
    return session->held_count != before;
}

void tenon_held_calls_cancel(tenon_session *session, const tenon_string *id) {
    LIST_EACH(link, &session->held) {
        struct held_call *held = ITEM_OF(link, struct held_call, link);
        if (!id || request_has_id(&held->request, *id))
            drop(held);
    }
}

bool tenon_held_calls_are_lines(const tenon_session *session) {
    LIST_EACH(link, &session->held)
        if (ITEM_OF(link, struct held_call, link)->request.batch)
            return false;
    return true;
}

void tenon_held_calls_write(const tenon_session *session, tenon_buffer *out) {
    LIST_EACH(link, &session->held) {
        tenon_string text = ITEM_OF(link, struct held_call, link)->text;
        tenon_buffer_append(out, text.data, text.size);
        tenon_buffer_putc(out, '\n');
    }
}
