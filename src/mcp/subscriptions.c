/* subscriptions.c - telling clients of both eras that the tools have changed. */
#include <stdlib.h>

#include "mcp/methods.h"

enum { MOST_SUBSCRIPTIONS = 4096 };

struct subscription {
    struct link link;
    struct asker asker;
    bool wants_changes;
    char id[];
};

static void write_subscription_id(tenon_buffer *out, const struct subscription *subscription) {
    tenon_json_write_key(out, MCP_META("subscriptionId"));
    tenon_buffer_append(out, subscription->id, subscription->asker.id.size);
}

static struct draft begin_notice(const struct subscription *subscription, const char *method) {
    struct draft draft = tenon_notice_begin(subscription->asker.session, method, 0);
    tenon_buffer_puts(draft.out, "\"_meta\":{");
    write_subscription_id(draft.out, subscription);
    tenon_buffer_putc(draft.out, '}');
    return draft;
}

static struct subscription *add_subscription(const struct asker *asker, bool wants_changes) {
    struct subscription *subscription = malloc(sizeof *subscription + asker->id.size);
    if (!subscription)
        return NULL;
    subscription->asker = *asker;
    subscription->asker.id.data = memcpy(subscription->id, asker->id.data, asker->id.size);
    subscription->wants_changes = wants_changes;
    list_append(&asker->session->subscriptions, &subscription->link);
    asker->session->subscription_count++;
    return subscription;
}

static void subscribe(const struct asker *asker, const json_t *filter) {
    tenon_session *session = asker->session;
    const struct subscription *subscription =
        add_subscription(asker, tenon_service_can_change(session->service) &&
                                    json_is_true(json_object_get(filter, "toolsListChanged")));
    if (!subscription) {
        tenon_reply_no_memory(asker);
        return;
    }
    struct draft draft = begin_notice(subscription, "notifications/subscriptions/acknowledged");
    tenon_json_write_key(draft.out, "notifications");
    tenon_buffer_puts(draft.out,
                      subscription->wants_changes ? "{\"toolsListChanged\":true}" : "{}");
    tenon_notice_end(&draft, session);
}

void tenon_mcp_listen(const struct message *message) {
    const struct asker *asker = &message->asker;
    const json_t *filter = json_object_get(message->params, "notifications");
    if (!json_is_object(filter))
        tenon_reply_error(asker, RPC_INVALID_PARAMS,
                          "Invalid params: notifications must be an object");
    else if (asker->session->subscription_count == MOST_SUBSCRIPTIONS)
        tenon_reply_error(asker, RPC_INVALID_REQUEST,
                          "Invalid request: the limit of %d subscriptions are open; cancel one",
                          MOST_SUBSCRIPTIONS);
    else
        subscribe(asker, filter);
}

static void unsubscribe(struct subscription *subscription) {
    subscription->asker.session->subscription_count--;
    list_remove(&subscription->link);
    free(subscription);
}

void tenon_subscriptions_cancel(tenon_session *session, tenon_string id) {
    LIST_EACH(link, &session->subscriptions) {
        struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (asker_has_id(&subscription->asker, id))
            unsubscribe(subscription);
    }
}

/* The specification asks for the result in one place and for the cancellation in another. */
void tenon_subscriptions_end(tenon_session *session) {
    LIST_EACH(link, &session->subscriptions) {
        struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        struct draft draft = tenon_result_begin(&subscription->asker);
        tenon_result_begin_meta(&draft);
        write_subscription_id(draft.out, subscription);
        tenon_result_end(&draft, true);

        draft = begin_notice(subscription, "notifications/cancelled");
        tenon_json_write_key(draft.out, "requestId");
        tenon_buffer_append(draft.out, subscription->id, subscription->asker.id.size);
        tenon_notice_end(&draft, session);
        unsubscribe(subscription);
    }
}

void tenon_announce_new_tools(tenon_session *session) {
    const char *method = "notifications/tools/list_changed";
    if (session->initialized) {
        struct draft draft = tenon_notice_begin(session, method, 0);
        tenon_notice_end(&draft, session);
    }
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *subscription = ITEM_OF(link, struct subscription, link);
        if (!subscription->wants_changes)
            continue;
        struct draft draft = begin_notice(subscription, method);
        tenon_notice_end(&draft, session);
    }
}

json_t *tenon_subscriptions_state_create(const tenon_session *session) {
    json_t *state = json_array();
    LIST_EACH(link, &session->subscriptions) {
        const struct subscription *each = ITEM_OF(link, struct subscription, link);
        json_t *item = json_pack("[s%, s, b]", each->id, each->asker.id.size,
                                 revision_name(each->asker.revision), each->wants_changes);
        if (json_array_append_new(state, item) < 0) {
            json_decref(state);
            return NULL;
        }
    }
    return state;
}

bool tenon_subscriptions_resume(tenon_session *session, const json_t *state) {
    for (size_t i = 0; i < json_array_size(state); i++) {
        struct asker asker = {.session = session};
        const char *revision;
        int wants_changes;
        if (json_unpack(json_array_get(state, i), "[s%, s, b]", &asker.id.data, &asker.id.size,
                        &revision, &wants_changes) < 0)
            return false;
        asker.revision = revision_named(tenon_string_of(revision), false);
        if (asker.revision == REVISION_COUNT || !add_subscription(&asker, wants_changes))
            return false;
    }
    return true;
}
