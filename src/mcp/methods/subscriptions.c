/* subscriptions.c - telling clients of both eras that a list or a resource has changed. */
#include <stdlib.h>

#include "mcp/methods.h"

enum { MOST_SUBSCRIPTIONS = 4096, MOST_URIS = 4096 };

/* By role. */
static const struct list {
    const char *filter, *method;
} lists[] = {
    [TENON_ROLE_TOOL] = {"toolsListChanged", "notifications/tools/list_changed"},
    [TENON_ROLE_RESOURCE] = {"resourcesListChanged", "notifications/resources/list_changed"},
    [TENON_ROLE_PROMPT] = {"promptsListChanged", "notifications/prompts/list_changed"},
};

/* One with no id holds all that resources/subscribe asked for. */
struct subscription {
    struct link link;
    struct request request;
    bool wants[TENON_COUNT(lists)];
    json_t *uris; /* as keys */
    char id[];
};

bool tenon_list_can_change(const tenon_server *server, enum tenon_role role) {
    if (role == TENON_ROLE_RESOURCE && tenon_server_has(server, TENON_ROLE_LISTER))
        return true;
    return tenon_service_can_change(server->service) &&
           (role == TENON_ROLE_TOOL || tenon_server_has(server, role));
}

static void write_subscription_id(tenon_buffer *out, const struct subscription *subscription) {
    tenon_json_write_key(out, MCP_META("subscriptionId"));
    tenon_buffer_append(out, subscription->id, subscription->request.id.size);
}

static struct envelope begin_notification(const struct subscription *subscription,
                                          const char *method) {
    struct envelope envelope = tenon_message_begin(subscription->request.session, method, 0);
    if (!subscription->request.id.size)
        return envelope;
    tenon_buffer_puts(envelope.out, "\"_meta\":{");
    write_subscription_id(envelope.out, subscription);
    tenon_buffer_putc(envelope.out, '}');
    return envelope;
}

/* Takes `uris`, for which NULL is a lack of memory. */
static struct subscription *add_subscription_take(const struct request *request, json_t *uris) {
    struct subscription *subscription =
        uris ? malloc(sizeof *subscription + request->id.size) : NULL;
    if (!subscription) {
        json_decref(uris);
        return NULL;
    }
    *subscription = (struct subscription){.request = *request, .uris = uris};
    subscription->request.id.data = memcpy(subscription->id, request->id.data, request->id.size);
    list_append(&request->session->subscriptions, &subscription->link);
    request->session->subscription_count++;
    return subscription;
}

/* Whether it fits a declaration. The resource itself may be yet to come. */
static bool is_served(const tenon_server *server, const json_t *uri) {
    if (!json_is_string(uri) || strlen(json_string_value(uri)) < json_string_length(uri))
        return false;
    json_t *variables = NULL;
    bool fits = tenon_registry_match(server->registry, tenon_json_string(uri), &variables) != NULL;
    json_decref(variables);
    return fits;
}

static bool add_uri(json_t *uris, const json_t *uri) {
    return json_object_setn_new_nocheck(uris, json_string_value(uri), json_string_length(uri),
                                        json_null()) == 0;
}

static json_t *served_uris_create(const tenon_server *server, const json_t *asked) {
    json_t *uris = json_object();
    for (size_t i = 0; i < json_array_size(asked) && json_object_size(uris) < MOST_URIS; i++) {
        const json_t *uri = json_array_get(asked, i);
        if (is_served(server, uri) && !add_uri(uris, uri)) {
            json_decref(uris);
            return NULL;
        }
    }
    return uris;
}

static void acknowledge(const struct subscription *subscription) {
    struct envelope envelope =
        begin_notification(subscription, "notifications/subscriptions/acknowledged");
    tenon_buffer *out = envelope.out;
    tenon_buffer_puts(out, ",\"notifications\":{");
    for (size_t role = 0; role < TENON_COUNT(lists); role++) {
        if (!subscription->wants[role])
            continue;
        tenon_json_write_key(out, lists[role].filter);
        tenon_buffer_puts(out, "true");
    }
    json_t *uris = subscription->uris;
    if (json_object_size(uris)) {
        tenon_json_write_key(out, "resourceSubscriptions");
        tenon_buffer_putc(out, '[');
        for (void *at = json_object_iter(uris); at; at = json_object_iter_next(uris, at)) {
            json_write_comma(out);
            json_write_text(out, json_object_iter_key(at));
        }
        tenon_buffer_putc(out, ']');
    }
    tenon_buffer_putc(out, '}');
    tenon_message_end(&envelope, subscription->request.session);
}

static void subscribe(const struct request *request, const json_t *filter) {
    const tenon_server *server = request->session->server;
    struct subscription *subscription = add_subscription_take(
        request, served_uris_create(server, json_object_get(filter, "resourceSubscriptions")));
    if (!subscription) {
        tenon_reply_no_memory(request);
        return;
    }
    for (size_t role = 0; role < TENON_COUNT(lists); role++)
        subscription->wants[role] = tenon_list_can_change(server, (enum tenon_role)role) &&
                                    json_is_true(json_object_get(filter, lists[role].filter));
    acknowledge(subscription);
}

void tenon_mcp_listen(const struct message *message) {
    const struct request *request = &message->request;
    const json_t *filter = json_object_get(message->params, "notifications");
    if (!json_is_object(filter))
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: notifications must be an object");
    else if (request->session->subscription_count >= MOST_SUBSCRIPTIONS)
        tenon_reply_error(request, RPC_INVALID_REQUEST,
                          "Invalid request: the limit of %d subscriptions are open; cancel one",
                          MOST_SUBSCRIPTIONS);
    else
        subscribe(request, filter);
}

/* What resources/subscribe has asked for, or NULL without memory. */
static json_t *uris_of(tenon_session *session) {
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (!subscription->request.id.size)
            return subscription->uris;
    }
    const struct request nobody = {
        .session = session, .id = {"", 0}, .revision = session->revision};
    const struct subscription *added = add_subscription_take(&nobody, json_object());
    return added ? added->uris : NULL;
}

void tenon_mcp_subscribe(const struct message *message) {
    const struct request *request = &message->request;
    const json_t *uri = tenon_uri_or_refuse(message);
    if (!uri)
        return;
    json_t *uris = uris_of(request->session);
    if (!is_served(request->session->server, uri))
        tenon_reply_not_found(request, uri, (tenon_string){0});
    else if (json_object_size(uris) == MOST_URIS && !json_object_get(uris, json_string_value(uri)))
        tenon_reply_error(request, RPC_INVALID_REQUEST,
                          "Invalid request: the limit of %d resources are subscribed to; "
                          "unsubscribe from one",
                          MOST_URIS);
    else if (!add_uri(uris, uri))
        tenon_reply_no_memory(request);
    else
        tenon_mcp_ping(message);
}

void tenon_mcp_unsubscribe(const struct message *message) {
    const json_t *uri = tenon_uri_or_refuse(message);
    if (!uri)
        return;
    json_object_deln(uris_of(message->request.session), json_string_value(uri),
                     json_string_length(uri));
    tenon_mcp_ping(message);
}

static void unsubscribe(struct subscription *subscription) {
    subscription->request.session->subscription_count--;
    list_remove(&subscription->link);
    json_decref(subscription->uris);
    free(subscription);
}

void tenon_subscriptions_cancel(tenon_session *session, tenon_string id) {
    LIST_EACH(link, &session->subscriptions) {
        struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (id.size && request_has_id(&subscription->request, id))
            unsubscribe(subscription);
    }
}

/* The specification asks for the result in one place and for the cancellation in another. */
static void send_end(const struct subscription *subscription) {
    struct envelope envelope = tenon_result_begin(&subscription->request);
    tenon_result_begin_meta(&envelope);
    write_subscription_id(envelope.out, subscription);
    tenon_result_end(&envelope, true);

    envelope = begin_notification(subscription, "notifications/cancelled");
    tenon_json_write_key(envelope.out, "requestId");
    tenon_buffer_append(envelope.out, subscription->id, subscription->request.id.size);
    tenon_message_end(&envelope, subscription->request.session);
}

void tenon_subscriptions_end(tenon_session *session) {
    LIST_EACH(link, &session->subscriptions) {
        struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (subscription->request.id.size)
            send_end(subscription);
        unsubscribe(subscription);
    }
}

static void announce_list(tenon_session *session, enum tenon_role role) {
    if (!tenon_list_can_change(session->server, role))
        return;
    if (session->initialized &&
        (role == TENON_ROLE_TOOL || session->announced_roles & 1U << role)) {
        struct envelope envelope = tenon_message_begin(session, lists[role].method, 0);
        tenon_message_end(&envelope, session);
    }
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (!subscription->wants[role])
            continue;
        struct envelope envelope = begin_notification(subscription, lists[role].method);
        tenon_message_end(&envelope, session);
    }
}

void tenon_announce_new_tools(tenon_session *session, bool only_tools) {
    announce_list(session, TENON_ROLE_TOOL);
    if (only_tools)
        return;
    announce_list(session, TENON_ROLE_RESOURCE);
    announce_list(session, TENON_ROLE_PROMPT);
}

static void announce_update(tenon_session *session, const char *uri) {
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (!json_object_get(subscription->uris, uri))
            continue;
        struct envelope envelope =
            begin_notification(subscription, "notifications/resources/updated");
        tenon_json_write_member(envelope.out, "uri", uri);
        tenon_message_end(&envelope, session);
    }
}

static void announce_changes_to(tenon_session *session) {
    json_t *uris = session->changed_uris;
    for (void *at = json_object_iter(uris); at; at = json_object_iter_next(uris, at)) {
        if (*json_object_iter_key(at))
            announce_update(session, json_object_iter_key(at));
        else
            announce_list(session, TENON_ROLE_RESOURCE);
    }
    json_decref(uris);
    session->changed_uris = NULL;
}

/* While a client is not reading, its changes wait where repeats take no more room. Without memory
 * they are lost, as in tenon_resource_changed. */
void tenon_announce_changes(tenon_server *server) {
    json_t *uris = server->changes.are_waiting ? tenon_changes_take(&server->changes) : NULL;
    LIST_EACH(link, &server->sessions) {
        tenon_session *session = ITEM_OF(link, tenon_session, link);
        if (uris && !session->changed_uris)
            session->changed_uris = json_object();
        if (uris)
            json_object_update(session->changed_uris, uris);
        if (session->changed_uris && !tenon_session_is_backed_up(session))
            announce_changes_to(session);
    }
    json_decref(uris);
}

json_t *tenon_subscriptions_state_create(const tenon_session *session) {
    json_t *state = json_array();
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *each = ITEM_OF(link, struct subscription, link);
        json_t *item = json_pack("[s%, s, b, b, b, O]", each->id, each->request.id.size,
                                 revision_name(each->request.revision), each->wants[0],
                                 each->wants[1], each->wants[2], each->uris);
        if (json_array_append_new(state, item) < 0) {
            json_decref(state);
            return NULL;
        }
    }
    return state;
}

bool tenon_subscriptions_resume(tenon_session *session, const json_t *state) {
    enum { FIRST_WANT = 2, URIS = 5 };
    for (size_t i = 0; i < json_array_size(state); i++) {
        json_t *item = json_array_get(state, i), *uris = json_array_get(item, URIS);
        struct request request = {.session = session};
        const char *revision;
        if (json_unpack(item, "[s%, s]", &request.id.data, &request.id.size, &revision) < 0)
            return false;
        request.revision = revision_named(tenon_string_of(revision), !request.id.size);
        if (request.revision == REVISION_COUNT)
            return false;
        struct subscription *subscription =
            add_subscription_take(&request, uris ? json_incref(uris) : json_object());
        if (!subscription)
            return false;
        for (size_t role = 0; role < TENON_COUNT(lists); role++)
            subscription->wants[role] = json_is_true(json_array_get(item, FIRST_WANT + role));
    }
    return true;
}
