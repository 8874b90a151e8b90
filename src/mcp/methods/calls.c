/* calls.c - a request that runs a handler becomes a job, and what that does becomes messages. */
#include "mcp/methods/calls.h"

#include <stdlib.h>

static void send_progress(tenon_job *job, const tenon_report *report) {
    const struct tool_call *tool_call = tool_call_of(job);
    tenon_session *session = tool_call->request.session;
    if (tenon_session_is_backed_up(session))
        return;
    struct envelope envelope = tenon_message_begin(session, "notifications/progress", 0);
    tenon_json_write_key(envelope.out, "progressToken");
    tenon_buffer_append(envelope.out, tool_call->progress_token.data,
                        tool_call->progress_token.size);
    tenon_json_write_key(envelope.out, "progress");
    tenon_buffer_number(envelope.out, report->done);
    if (report->total > 0) {
        tenon_json_write_key(envelope.out, "total");
        tenon_buffer_number(envelope.out, report->total);
    }
    if (revision_has(tool_call->request.revision, HAS_PROGRESS_MESSAGE))
        tenon_json_write_member(envelope.out, "message", report->message);
    tenon_message_end(&envelope, session);
}

static void refuse_without_forms(const struct request *request, const tenon_result *result) {
    struct envelope envelope =
        tenon_error_begin(request, RPC_MISSING_CAPABILITY, result->blocks[0].data);
    tenon_buffer_puts(envelope.out,
                      ",\"data\":{\"requiredCapabilities\":{\"elicitation\":{\"form\":{}}}}");
    tenon_error_end(&envelope);
}

static void send_answer(tenon_job *job, const tenon_result *result) {
    const struct request *request = &tool_call_of(job)->request;
    /* A writer has had its effect by now, so its result must go out whatever the size. */
    bool is_read = result->outcome == TENON_OK && job->call.tool->effect == TENON_READS;
    if (is_read && batch_is_full(request->batch))
        tenon_reply_error(request, RPC_INVALID_REQUEST, "Invalid request: " BATCH_IS_FULL);
    else if (result->outcome == TENON_REFUSED && job->call.asking.needs_forms &&
             !revision_has(request->revision, HAS_HANDSHAKE))
        refuse_without_forms(request, result);
    else if (result->outcome != TENON_CANCELLED)
        tenon_reply_result(request, job->call.tool, tool_call_of(job)->subject, result);
    tenon_batch_release(request->batch, request->session);
}

static void release(tenon_job *job) {
    json_decref(job->arguments);
    json_decref(tool_call_of(job)->subject);
    json_decref(tool_call_of(job)->responses);
    free(tool_call_of(job)->retry);
    free(tool_call_of(job));
}

static bool is_backed_up(const tenon_client *client) {
    return tenon_session_is_backed_up(ITEM_OF(client, const tenon_session, client));
}

const tenon_job_hooks tenon_mcp_job_hooks = {send_progress, send_answer, release, is_backed_up,
                                             tenon_questions_add};

static bool is_progress_token(const json_t *token) {
    return json_is_string(token) || tenon_json_is_whole(token);
}

static struct tool_call *tool_call_create(const struct message *message) {
    static const char *const path[] = {"params", "_meta", "progressToken", NULL};
    const json_t *asked = json_object_get(json_object_get(message->params, "_meta"), path[2]);
    tenon_buffer token = {0};
    if (is_progress_token(asked))
        tenon_write_as_sent(&token, asked, message->text, path);

    tenon_string id = message->request.id;
    struct tool_call *tool_call =
        token.failed ? NULL : malloc(sizeof *tool_call + id.size + token.size);
    if (tool_call) {
        *tool_call = (struct tool_call){.request = message->request};
        tool_call->request.id.data = memcpy(tool_call->texts, id.data, id.size);
        tool_call->progress_token = (tenon_string){tool_call->texts + id.size, token.size};
        if (token.size)
            memcpy(tool_call->texts + id.size, token.data, token.size);
    }
    tenon_buffer_free(&token);
    return tool_call;
}

bool tenon_tool_call_redirect(struct tool_call *tool_call, const struct message *message) {
    struct tool_call *retry = tool_call_create(message);
    if (!retry)
        return false;
    free(tool_call->retry);
    tool_call->retry = retry;
    tool_call->request.id = retry->request.id;
    tool_call->progress_token = retry->progress_token;
    tool_call->job.wants_progress = retry->progress_token.size > 0;
    tool_call->job.call.asking.forms =
        tenon_forms_of(message_capabilities(message), message->request.revision);
    return true;
}

/* An answer with no requestState may be an old one, or one that nobody gave. So it must not repeat
 * an effect, or open a protected file. */
static bool takes_answers_ahead(const tenon_entry *entry) {
    return entry->tool->effect == TENON_READS && !entry->mount->toolset.needs_folders;
}

/* Gives the call what its client can do and has sent. Returns false if it has replied instead. */
static bool take_inputs(struct tool_call *tool_call, const struct message *message,
                        const tenon_entry *entry) {
    const struct request *request = &message->request;
    tenon_job *job = &tool_call->job;
    /* A list and a completion cannot be answered with input_required. */
    bool may_ask =
        entry->tool->role != TENON_ROLE_LISTER && entry->tool->role != TENON_ROLE_COMPLETER;
    job->uses_roots = revision_has(request->revision, HAS_HANDSHAKE);
    if (job->uses_roots || !may_ask) {
        job->forms = may_ask ? request->session->forms : TENON_FORMS_NONE;
        return true;
    }
    if (!tenon_roots_take(message, entry, job))
        return false;
    job->forms = tenon_forms_of(message_capabilities(message), request->revision);
    if (takes_answers_ahead(entry))
        tool_call->responses = json_incref(json_object_get(message->params, "inputResponses"));
    return true;
}

static bool has_request_state(const struct message *message) {
    if (revision_has(message->request.revision, HAS_HANDSHAKE))
        return false;
    const json_t *state = json_object_get(message->params, "requestState");
    return state && !json_is_null(state);
}

static void refuse_tool(const struct request *request, tenon_string name) {
    tenon_buffer text = {0};
    tenon_registry_explain(&text, request->session->server->registry, name);
    if (text.failed)
        tenon_reply_no_memory(request);
    else
        tenon_reply_error(request, RPC_INVALID_PARAMS, "%s", tenon_buffer_string(&text).data);
    tenon_buffer_free(&text);
}

void tenon_submit_call(const struct message *message, const tenon_entry *entry, json_t *arguments,
                       json_t *subject) {
    const struct request *request = &message->request;
    if (has_request_state(message)) {
        tenon_questions_resume(message, entry, arguments, subject);
        return;
    }
    struct tool_call *tool_call = tool_call_create(message);
    if (!tool_call) {
        tenon_reply_no_memory(request);
        return;
    }
    if (!take_inputs(tool_call, message, entry)) {
        free(tool_call);
        return;
    }
    tool_call->request.asked_to_write = entry->tool->effect == TENON_WRITES;
    tool_call->subject = json_incref(subject);
    tenon_job *job = &tool_call->job;
    job->arguments = json_incref(arguments);
    job->size = message->text.size;
    job->wants_progress = tool_call->progress_token.size > 0;
    if (request->batch)
        request->batch->holders++;
    tenon_client_submit(&request->session->client, job, request->session->server->registry, entry);
}

void tenon_mcp_call_tool(const struct message *message) {
    const struct request *request = &message->request;
    json_t *name = json_object_get(message->params, "name");
    json_t *arguments = json_object_get(message->params, "arguments");
    if (!json_is_string(name)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: name must be a string, the name of a tool");
        return;
    }
    const tenon_entry *entry =
        tenon_registry_find(request->session->server->registry, tenon_json_string(name));
    if (arguments && !json_is_null(arguments) && !json_is_object(arguments))
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: arguments must be an object");
    else if (!entry)
        refuse_tool(request, tenon_json_string(name));
    else
        tenon_submit_call(message, entry, json_is_object(arguments) ? arguments : NULL, NULL);
}

void tenon_mcp_cancelled(const struct message *message) {
    static const char *const path[] = {"params", "requestId", NULL};
    tenon_session *session = message->request.session;
    const json_t *named = json_object_get(message->params, path[1]);
    if (!json_is_string(named) && !json_is_number(named))
        return;
    tenon_buffer text = {0};
    tenon_write_as_sent(&text, named, message->text, path);
    tenon_string id = tenon_buffer_string(&text);

    LIST_EACH(link, &session->client.unanswered) {
        tenon_job *job = ITEM_OF(link, tenon_job, unanswered);
        if (request_has_id(&tool_call_of(job)->request, id))
            tenon_job_cancel(job);
    }
    tenon_held_calls_cancel(session, &id);
    if (id.size)
        tenon_questions_cancel(session, &id);
    tenon_subscriptions_cancel(session, id);
    tenon_buffer_free(&text);
}
