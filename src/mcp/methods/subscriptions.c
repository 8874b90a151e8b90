/* subscriptions.c - telling clients of both eras that the tools have changed. */
#include <stdlib.h>

#include "mcp/methods.h"

enum { MOST_SUBSCRIPTIONS = 4096 };

struct subscription {
    struct link link;
    struct request request;
    bool wants_changes;
    char id[];
};

static void write_subscription_id(tenon_buffer *out, const struct subscription *subscription) {
    tenon_json_write_key(out, MCP_META("subscriptionId"));
    tenon_buffer_append(out, subscription->id, subscription->request.id.size);
}

static struct envelope begin_notification(const struct subscription *subscription,
                                          const char *method) {
    struct envelope envelope = tenon_message_begin(subscription->request.session, method, 0);
    tenon_buffer_puts(envelope.out, "\"_meta\":{");
    write_subscription_id(envelope.out, subscription);
    tenon_buffer_putc(envelope.out, '}');
    return envelope;
}

static struct subscription *add_subscription(const struct request *request, bool wants_changes) {
    struct subscription *subscription = malloc(sizeof *subscription + request->id.size);
    if (!subscription)
        return NULL;
    subscription->request = *request;
    subscription->request.id.data = memcpy(subscription->id, request->id.data, request->id.size);
    subscription->wants_changes = wants_changes;
    list_append(&request->session->subscriptions, &subscription->link);
    request->session->subscription_count++;
    return subscription;
}

static void subscribe(const struct request *request, const json_t *filter) {
    tenon_session *session = request->session;
    const struct subscription *subscription =
        add_subscription(request, tenon_service_can_change(session->server->service) &&
                                      json_is_true(json_object_get(filter, "toolsListChanged")));
    if (!subscription) {
        tenon_reply_no_memory(request);
        return;
    }
    struct envelope envelope =
        begin_notification(subscription, "notifications/subscriptions/acknowledged");
    tenon_json_write_key(envelope.out, "notifications");
    tenon_buffer_puts(envelope.out,
                      subscription->wants_changes ? "{\"toolsListChanged\":true}" : "{}");
    tenon_message_end(&envelope, session);
}

void tenon_mcp_listen(const struct message *message) {
    const struct request *request = &message->request;
    const json_t *filter = json_object_get(message->params, "notifications");
    if (!json_is_object(filter))
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: notifications must be an object");
    else if (request->session->subscription_count == MOST_SUBSCRIPTIONS)
        tenon_reply_error(request, RPC_INVALID_REQUEST,
                          "Invalid request: the limit of %d subscriptions are open; cancel one",
                          MOST_SUBSCRIPTIONS);
    else
        subscribe(request, filter);
}

static void unsubscribe(struct subscription *subscription) {
    subscription->request.session->subscription_count--;
    list_remove(&subscription->link);
    free(subscription);
}

void tenon_subscriptions_cancel(tenon_session *session, tenon_string id) {
    LIST_EACH(link, &session->subscriptions) {
        struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (request_has_id(&subscription->request, id))
            unsubscribe(subscription);
    }
}

/* The specification asks for the result in one place and for the cancellation in another. */
void tenon_subscriptions_end(tenon_session *session) {
    LIST_EACH(link, &session->subscriptions) {
        struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        struct envelope envelope = tenon_result_begin(&subscription->request);
        tenon_result_begin_meta(&envelope);
        write_subscription_id(envelope.out, subscription);
        tenon_result_end(&envelope, true);

        envelope = begin_notification(subscription, "notifications/cancelled");
        tenon_json_write_key(envelope.out, "requestId");
        tenon_buffer_append(envelope.out, subscription->id, subscription->request.id.size);
        tenon_message_end(&envelope, session);
        unsubscribe(subscription);
    }
}

void tenon_announce_new_tools(tenon_session *session) {
    const char *method = "notifications/tools/list_changed";
    if (session->initialized) {
        struct envelope envelope = tenon_message_begin(session, method, 0);
        tenon_message_end(&envelope, session);
    }
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (!subscription->wants_changes)
            continue;
        struct envelope envelope = begin_notification(subscription, method);
        tenon_message_end(&envelope, session);
    }
}

json_t *tenon_subscriptions_state_create(const tenon_session *session) {
    json_t *state = json_array();
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *each = ITEM_OF(link, struct subscription, link);
        json_t *item = json_pack("[s%, s, b]", each->id, each->request.id.size,
                                 revision_name(each->request.revision), each->wants_changes);
        if (json_array_append_new(state, item) < 0) {
            json_decref(state);
            return NULL;
        }
    }
    return state;
}

bool tenon_subscriptions_resume(tenon_session *session, const json_t *state) {
    for (size_t i = 0; i < json_array_size(state); i++) {
        struct request request = {.session = session};
        const char *revision;
        int wants_changes;
        if (json_unpack(json_array_get(state, i), "[s%, s, b]", &request.id.data, &request.id.size,
                        &revision, &wants_changes) < 0)
            return false;
        request.revision = revision_named(tenon_string_of(revision), false);
        if (request.revision == REVISION_COUNT || !add_subscription(&request, wants_changes))
            return false;
    }
    return true;
}
