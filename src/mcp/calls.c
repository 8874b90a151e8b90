/* calls.c - tools/call: a request becomes a job, and what the job does becomes messages. */
#include <stdlib.h>

#include "mcp/methods.h"

struct exchange {
    tenon_job job;
    struct asker asker;
    tenon_string progress_token;
    char texts[]; /* of the id and of the token */
};

static struct exchange *exchange_of(tenon_job *job) {
    return ITEM_OF(job, struct exchange, job);
}

static void send_progress(tenon_job *job, const tenon_report *report) {
    const struct exchange *exchange = exchange_of(job);
    tenon_session *session = exchange->asker.session;
    if (tenon_session_is_backed_up(session))
        return;
    struct draft draft = tenon_notice_begin(session, "notifications/progress", 0);
    tenon_json_write_key(draft.out, "progressToken");
    tenon_buffer_append(draft.out, exchange->progress_token.data, exchange->progress_token.size);
    tenon_json_write_key(draft.out, "progress");
    tenon_buffer_number(draft.out, report->done);
    if (report->total > 0) {
        tenon_json_write_key(draft.out, "total");
        tenon_buffer_number(draft.out, report->total);
    }
    if (revision_has(exchange->asker.revision, HAS_PROGRESS_MESSAGE))
        tenon_json_write_member(draft.out, "message", report->message);
    tenon_notice_end(&draft, session);
}

static void send_answer(tenon_job *job, const tenon_result *result) {
    const struct asker *asker = &exchange_of(job)->asker;
    /* A writer has had its effect by now, so its result must go out whatever the size. */
    bool is_read = result->outcome == TENON_OK && job->call.tool->effect == TENON_READS;
    if (is_read && batch_is_full(asker->batch))
        tenon_reply_error(asker, RPC_INVALID_REQUEST, "Invalid request: " BATCH_IS_FULL);
    else if (result->outcome != TENON_CANCELLED)
        tenon_reply_result(asker, job->call.tool, result);
    tenon_batch_release(asker->batch, asker->session);
}

static void release(tenon_job *job) {
    json_decref(job->arguments);
    free(exchange_of(job));
}

static bool may_start(tenon_scheduler *scheduler) {
    return !tenon_session_is_backed_up(ITEM_OF(scheduler, tenon_session, scheduler));
}

const tenon_job_hooks tenon_mcp_job_hooks = {send_progress, send_answer, release, may_start};

static bool is_progress_token(const json_t *token) {
    return json_is_string(token) || tenon_json_is_whole(token);
}

static struct exchange *exchange_create(const struct message *message) {
    static const char *const path[] = {"params", "_meta", "progressToken", NULL};
    const json_t *asked = json_object_get(json_object_get(message->params, "_meta"), path[2]);
    tenon_buffer token = {0};
    if (is_progress_token(asked))
        tenon_write_as_sent(&token, asked, message->text, path);

    tenon_string id = message->asker.id;
    struct exchange *exchange =
        token.failed ? NULL : malloc(sizeof *exchange + id.size + token.size);
    if (exchange) {
        memset(&exchange->job, 0, offsetof(tenon_job, call));
        exchange->asker = message->asker;
        exchange->asker.id.data = memcpy(exchange->texts, id.data, id.size);
        exchange->progress_token = (tenon_string){exchange->texts + id.size, token.size};
        if (token.size)
            memcpy(exchange->texts + id.size, token.data, token.size);
    }
    tenon_buffer_free(&token);
    return exchange;
}

static void refuse_tool(const struct asker *asker, tenon_string name) {
    tenon_buffer text = {0};
    tenon_registry_explain(&text, asker->session->registry, name);
    if (text.failed)
        tenon_reply_no_memory(asker);
    else
        tenon_reply_error(asker, RPC_INVALID_PARAMS, "%s", tenon_buffer_string(&text).data);
    tenon_buffer_free(&text);
}

static void start_call(const struct message *message, const tenon_entry *entry, json_t *arguments) {
    const struct asker *asker = &message->asker;
    struct exchange *exchange = exchange_create(message);
    if (!exchange) {
        tenon_reply_no_memory(asker);
        return;
    }
    exchange->asker.asked_to_write = entry->tool->effect == TENON_WRITES;
    tenon_job *job = &exchange->job;
    job->arguments = json_incref(arguments);
    job->size = message->text.size;
    job->wants_progress = exchange->progress_token.size > 0;
    job->uses_roots = revision_has(asker->revision, HAS_HANDSHAKE);
    if (asker->batch)
        asker->batch->holders++;
    tenon_scheduler_submit(&asker->session->scheduler, job, asker->session->registry, entry);
}

void tenon_mcp_call_tool(const struct message *message) {
    const struct asker *asker = &message->asker;
    json_t *name = json_object_get(message->params, "name");
    json_t *arguments = json_object_get(message->params, "arguments");
    if (!json_is_string(name)) {
        tenon_reply_error(asker, RPC_INVALID_PARAMS,
                          "Invalid params: name must be a string, the name of a tool");
        return;
    }
    const tenon_entry *entry =
        tenon_registry_find(asker->session->registry, tenon_json_string(name));
    if (arguments && !json_is_null(arguments) && !json_is_object(arguments))
        tenon_reply_error(asker, RPC_INVALID_PARAMS, "Invalid params: arguments must be an object");
    else if (!entry)
        refuse_tool(asker, tenon_json_string(name));
    else
        start_call(message, entry, json_is_object(arguments) ? arguments : NULL);
}

void tenon_mcp_cancelled(const struct message *message) {
    static const char *const path[] = {"params", "requestId", NULL};
    tenon_session *session = message->asker.session;
    const json_t *named = json_object_get(message->params, path[1]);
    if (!json_is_string(named) && !json_is_number(named))
        return;
    tenon_buffer text = {0};
    tenon_write_as_sent(&text, named, message->text, path);
    tenon_string id = tenon_buffer_string(&text);

    LIST_EACH(link, &session->scheduler.unanswered) {
        tenon_job *job = ITEM_OF(link, tenon_job, unanswered);
        if (asker_has_id(&exchange_of(job)->asker, id))
            tenon_scheduler_cancel(job);
    }
    tenon_subscriptions_cancel(session, id);
    tenon_buffer_free(&text);
}
