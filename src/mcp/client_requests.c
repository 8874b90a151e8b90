/* client_requests.c - the requests that a session has sent its client, until their responses. */
#include <math.h>

#include "mcp/methods.h"

void tenon_client_request_await(tenon_session *session, struct client_request *request) {
    list_remove(&request->link);
    list_append(&session->client_requests, &request->link);
}

void tenon_client_requests_receive(tenon_session *session, const json_t *response) {
    json_int_t id = json_integer_value(json_object_get(response, "id"));
    LIST_EACH(link, &session->client_requests) {
        struct client_request *request = ITEM_OF(link, struct client_request, link);
        if (request->id != id)
            continue;
        list_remove(link);
        request->on_response(session, request, response);
        return;
    }
}

static void give_up(tenon_session *session, struct client_request *request) {
    if (request->due == INFINITY)
        return;
    request->due = INFINITY;
    request->on_response(session, request, NULL);
}

double tenon_client_requests_expire(tenon_session *session) {
    double next = INFINITY;
    LIST_EACH(link, &session->client_requests) {
        struct client_request *request = ITEM_OF(link, struct client_request, link);
        if (request->due <= tenon_clock())
            give_up(session, request);
        else if (request->due < next)
            next = request->due;
    }
    return next;
}

void tenon_client_requests_end(tenon_session *session) {
    LIST_EACH(link, &session->client_requests) {
        list_remove(link);
        give_up(session, ITEM_OF(link, struct client_request, link));
    }
}

bool tenon_client_requests_are_awaited(const tenon_session *session) {
    LIST_EACH(link, &session->client_requests)
        if (ITEM_OF(link, struct client_request, link)->due < INFINITY)
            return true;
    return false;
}
