/* questions.c - calls that wait for a person's answer, and the two ways of getting it.
 *
 * After a handshake the server sends elicitation/create, and the call's request stays open. Without
 * one it replies input_required, and the client repeats the request with the answer. The call stays
 * here either way, so its requestState is only a random token: nothing in it can be altered, and it
 * is good for one use.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "mcp/methods/calls.h"

/* Past either, the oldest question is withdrawn. */
enum { MOST_OPEN = 1024, MOST_OPEN_BYTES = 256 << 20 };

enum { TOKEN_BYTES = 16 };

struct question {
    struct link link;
    struct tool_call *tool_call;
    size_t weight;
    enum { UNSENT, SENT_AS_REQUEST, SENT_AS_RESULT } stage;
    struct client_request request;
    char token[2 * TOKEN_BYTES + 1];
    double expires;
};

enum tenon_forms tenon_forms_of(const json_t *capabilities, enum revision revision) {
    const json_t *modes = json_object_get(capabilities, "elicitation");
    if (!json_is_object(modes) || !revision_has(revision, HAS_FORMS) ||
        (json_object_get(modes, "url") && !json_object_get(modes, "form")))
        return TENON_FORMS_NONE;
    return revision_has(revision, HAS_FULL_FORMS) ? TENON_FORMS_FULL : TENON_FORMS_BASIC;
}

/* TENON_CANNOT_ASK for anything that is no ElicitResult. */
static tenon_response response_in(const json_t *result) {
    tenon_string action = tenon_json_string(json_object_get(result, "action"));
    const json_t *content = json_object_get(result, "content");
    if (content && !json_is_object(content) && !json_is_null(content))
        return TENON_CANNOT_ASK;
    return tenon_string_is(action, "accept")    ? TENON_ACCEPTED
           : tenon_string_is(action, "decline") ? TENON_DECLINED
           : tenon_string_is(action, "cancel")  ? TENON_DISMISSED
                                                : TENON_CANNOT_ASK;
}

static const json_t *part_of(const struct question *question, const char *name) {
    return json_object_get(question->tool_call->job.call.asking.question, name);
}

static const char *key_of(const struct question *question) {
    return json_string_value(part_of(question, "key"));
}

/* Frees the question, and tells a client that is still showing it. Returns its job. */
static tenon_job *close_question(struct question *question) {
    tenon_job *job = &question->tool_call->job;
    tenon_session *session = question->tool_call->request.session;
    if (question->request.link.next) {
        struct envelope envelope = tenon_message_begin(session, "notifications/cancelled", 0);
        tenon_json_write_key(envelope.out, "requestId");
        tenon_buffer_integer(envelope.out, question->request.id);
        tenon_message_end(&envelope, session);
    }
    list_remove(&question->request.link);
    list_remove(&question->link);
    session->question_count--;
    session->question_bytes -= question->weight;
    free(question);
    return job;
}

static void answer(struct question *question, const json_t *result) {
    json_t *content = json_object_get(result, "content");
    question->tool_call->answers_weight +=
        tenon_weight_of(content, json_dumpb(content, NULL, 0, 0));
    tenon_job_resume(close_question(question), response_in(result),
                     json_is_object(content) ? content : NULL);
}

/* A request that is still open gets its reply, from a handler that is told why. One that goes on
 * where nobody can be asked must not where somebody was, and has not decided. */
static void withdraw(struct question *question) {
    if (question->stage == SENT_AS_RESULT || question->tool_call->request.session->abandoned)
        tenon_job_cancel(close_question(question));
    else if (question->stage == SENT_AS_REQUEST)
        tenon_job_resume(close_question(question), TENON_DISMISSED, NULL);
    else
        answer(question, NULL);
}

static void on_response(tenon_session *session, struct client_request *request,
                        const json_t *response) {
    (void)session;
    answer(ITEM_OF(request, struct question, request), json_object_get(response, "result"));
}

static void send_as_request(struct question *question) {
    tenon_session *session = question->tool_call->request.session;
    question->stage = SENT_AS_REQUEST;
    question->request = (struct client_request){
        .id = ++session->last_request_id, .due = INFINITY, .on_response = on_response};
    tenon_client_request_await(session, &question->request);

    struct envelope envelope =
        tenon_message_begin(session, "elicitation/create", question->request.id);
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)part_of(question, "params"), key, value) {
        tenon_json_write_key(envelope.out, key);
        tenon_json_write(envelope.out, value, 0);
    }
    tenon_message_end(&envelope, session);
}

static void send_as_result(struct question *question) {
    struct request *request = &question->tool_call->request;
    unsigned char bits[TOKEN_BYTES];
    if (uv_random(NULL, NULL, bits, sizeof bits, 0, NULL) < 0) {
        withdraw(question);
        return;
    }
    for (size_t i = 0; i < sizeof bits; i++)
        snprintf(question->token + 2 * i, 3, "%02x", bits[i]);
    question->stage = SENT_AS_RESULT;
    question->expires = tenon_clock() + request->session->request_state_seconds;
    tenon_reply_input_required(request, key_of(question), "elicitation/create",
                               part_of(question, "params"), question->token);
    request->id.size = 0;
}

/* A stateless client may have answered already. */
static void send_question(struct question *question) {
    struct tool_call *tool_call = question->tool_call;
    json_t *result = json_incref(json_object_get(tool_call->responses, key_of(question)));
    json_object_del(tool_call->responses, key_of(question));
    if (response_in(result) != TENON_CANNOT_ASK)
        answer(question, result);
    else if (!revision_has(tool_call->request.revision, HAS_HANDSHAKE))
        send_as_result(question);
    else if (tool_call->request.session->closing)
        withdraw(question);
    else
        send_as_request(question);
    json_decref(result);
}

bool tenon_questions_add(tenon_job *job) {
    struct question *question = malloc(sizeof *question);
    if (!question)
        return false;
    *question = (struct question){.tool_call = tool_call_of(job)};
    question->weight =
        tenon_weight_of(job->arguments, job->size) + question->tool_call->answers_weight;
    tenon_session *session = question->tool_call->request.session;
    list_append(&session->questions, &question->link);
    session->question_count++;
    session->question_bytes += question->weight;
    return true;
}

/* A held call may be the one that brings an answer. */
static bool is_lost(const tenon_session *session, const struct question *question) {
    if (session->abandoned || session->question_count > MOST_OPEN ||
        session->question_bytes > MOST_OPEN_BYTES)
        return true;
    if (question->stage == SENT_AS_RESULT)
        return (session->closing && !session->held_count) || question->expires <= tenon_clock();
    return question->stage == SENT_AS_REQUEST && session->closing;
}

bool tenon_questions_serve(tenon_session *session) {
    bool served = false;
    /* An inline handler that is resumed here may add its next question, which waits for a pass. */
    LIST_EACH(link, &session->questions) {
        struct question *question = ITEM_OF(link, struct question, link);
        if (is_lost(session, question))
            withdraw(question);
        else if (question->stage == UNSENT)
            send_question(question);
        else
            continue;
        served = true;
    }
    return served;
}

static bool are_same(const json_t *one, const json_t *other) {
    return one == other || json_equal(one, other);
}

static bool belongs_to(const struct question *question, const tenon_entry *entry,
                       const json_t *arguments, const json_t *subject) {
    const tenon_job *job = &question->tool_call->job;
    bool have_none = !json_object_size(job->arguments) && !json_object_size(arguments);
    return job->call.tool == entry->tool && are_same(question->tool_call->subject, subject) &&
           (have_none || are_same(job->arguments, arguments));
}

static struct question *question_with(const tenon_session *session, tenon_string token) {
    LIST_EACH(link, &session->questions) {
        struct question *question = ITEM_OF(link, struct question, link);
        if (question->stage == SENT_AS_RESULT && tenon_string_is(token, question->token))
            return question->expires > tenon_clock() ? question : NULL;
    }
    return NULL;
}

void tenon_questions_resume(const struct message *message, const tenon_entry *entry,
                            const json_t *arguments, const json_t *subject) {
    const struct request *request = &message->request;
    struct question *question = question_with(
        request->session, tenon_json_string(json_object_get(message->params, "requestState")));
    if (!question || !belongs_to(question, entry, arguments, subject)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: requestState %s; send the request without it to begin "
                          "anew",
                          question ? "was given for another request"
                                   : "is unknown, has expired or was used already");
        return;
    }
    const json_t *result =
        json_object_get(json_object_get(message->params, "inputResponses"), key_of(question));
    if (result && response_in(result) == TENON_CANNOT_ASK) {
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: an answer needs the action accept, decline or cancel, "
                          "and its content must be an object");
    } else if (!tenon_tool_call_redirect(question->tool_call, message)) {
        tenon_reply_no_memory(request);
    } else if (result || question->tool_call->job.call.asking.forms == TENON_FORMS_NONE) {
        answer(question, result);
    } else {
        question->stage = UNSENT;
    }
}

void tenon_questions_cancel(tenon_session *session, const tenon_string *id) {
    LIST_EACH(link, &session->questions) {
        struct question *question = ITEM_OF(link, struct question, link);
        if (!id || request_has_id(&question->tool_call->request, *id))
            tenon_job_cancel(close_question(question));
    }
}

bool tenon_questions_owe_replies(const tenon_session *session) {
    LIST_EACH(link, &session->questions)
        if (ITEM_OF(link, struct question, link)->stage != SENT_AS_RESULT)
            return true;
    return false;
}
