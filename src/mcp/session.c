/* session.c - a session's life, which may go on in another program. */
#include "mcp/methods.h"

void tenon_session_open(tenon_session *session, tenon_server *server) {
    *session = (tenon_session){
        .server = server, .revision = REVISION_BY_DEFAULT, .request_state_seconds = 3600};
    list_init(&session->held);
    list_init(&session->client_requests);
    list_init(&session->subscriptions);
    list_init(&session->questions);
    list_append(&server->sessions, &session->link);
    tenon_client_open(&session->client, &server->scheduler, &tenon_mcp_job_hooks);
}

bool tenon_session_serve(tenon_session *session) {
    bool served = tenon_held_calls_begin(session);
    served |= tenon_questions_serve(session);
    if (session->closing)
        return served;
    served |= tenon_lines_serve(session);
    if (!session->in.ended || session->in.bytes.size || session->in.fate != LINE_KEPT)
        return served;
    session->closing = true;
    session->client_has_roots = false;
    tenon_subscriptions_end(session);
    tenon_client_requests_end(session);
    return true;
}

void tenon_session_abandon(tenon_session *session) {
    session->closing = session->abandoned = true;
    tenon_held_calls_cancel(session, NULL);
    tenon_questions_cancel(session, NULL);
    tenon_client_abandon(&session->client);
}

bool tenon_session_is_finished(const tenon_session *session) {
    return session->closing && !session->held_count && !session->question_count &&
           list_is_empty(&session->client.unanswered);
}

void tenon_session_close(tenon_session *session) {
    tenon_held_calls_cancel(session, NULL);
    tenon_questions_cancel(session, NULL);
    tenon_subscriptions_end(session);
    json_decref(session->changed_uris);
    tenon_roots_forget(session);
    tenon_client_close(&session->client);
    list_remove(&session->link);
    tenon_member_finder_free(&session->overlong);
    tenon_buffer_free(&session->id);
    tenon_buffer_free(&session->in.bytes);
    tenon_buffer_free(&session->out);
}

bool tenon_session_can_be_saved(const tenon_session *session) {
    return !session->closing && session->in.fate == LINE_KEPT &&
           tenon_held_calls_are_lines(session) && !tenon_questions_owe_replies(session);
}

void tenon_session_save(const tenon_session *session, const char *input, tenon_buffer *out) {
    const struct lines *in = &session->in;
    tenon_buffer unserved = {0};
    if (input)
        tenon_buffer_puts(&unserved, input);
    else
        tenon_held_calls_write(session, &unserved);
    if (!input && in->bytes.size)
        tenon_buffer_append(&unserved, in->bytes.data + in->start, in->bytes.size - in->start);
    tenon_string unsent = input ? (tenon_string){0} : tenon_session_output(session);

    json_t *head = json_pack(
        "{s:{s:s, s:b, s:b, s:I, s:I, s:f, s:o, s:o, s:i, s:I, s:i}, s:I}", "session", "revision",
        revision_name(session->revision), "initialized", session->initialized, "client_has_roots",
        session->client_has_roots, "generation", (json_int_t)session->server->generation,
        "roots_request", (json_int_t)session->roots_request.id, "roots_due",
        session->client.awaits_roots ? session->roots_request.due : 0, "roots",
        tenon_roots_state_create(session), "subscriptions",
        tenon_subscriptions_state_create(session), "forms", (int)session->forms, "last_request",
        (json_int_t)session->last_request_id, "roles", (int)session->announced_roles, "unserved",
        (json_int_t)unserved.size);
    tenon_json_write(out, head, 0);
    tenon_buffer_putc(out, '\n');
    tenon_buffer_append(out, unserved.data, unserved.size);
    tenon_buffer_append(out, unsent.data, unsent.size);
    out->failed |= !head || unserved.failed;
    json_decref(head);
    tenon_buffer_free(&unserved);
}

/* `rest` is what follows the line of `head`. */
static bool resume_from(tenon_session *session, json_t *head, tenon_string rest) {
    const char *revision;
    int initialized, client_has_roots, forms = TENON_FORMS_NONE, roles = 0;
    json_int_t generation, roots_request, last_request = 0, unserved;
    json_t *roots_due, *roots, *subscriptions;
    if (json_unpack(head, "{s:{s:s, s:b, s:b, s:I, s:I, s:o, s:o, s:o, s?i, s?I, s?i}, s:I}",
                    "session", "revision", &revision, "initialized", &initialized,
                    "client_has_roots", &client_has_roots, "generation", &generation,
                    "roots_request", &roots_request, "roots_due", &roots_due, "roots", &roots,
                    "subscriptions", &subscriptions, "forms", &forms, "last_request", &last_request,
                    "roles", &roles, "unserved", &unserved) < 0 ||
        (uint64_t)unserved > rest.size)
        return false;
    enum revision agreed = revision_named(tenon_string_of(revision), true);
    if (agreed == REVISION_COUNT || !tenon_subscriptions_resume(session, subscriptions))
        return false;

    tenon_buffer_append(&session->in.bytes, rest.data, (size_t)unserved);
    tenon_buffer_append(&session->out, rest.data + unserved, rest.size - (size_t)unserved);
    if (session->in.bytes.failed || session->out.failed)
        return false;
    session->revision = agreed;
    session->initialized = initialized;
    session->client_has_roots = client_has_roots;
    session->server->generation = (size_t)generation;
    session->announced_roles = (unsigned)roles;
    session->forms = (enum tenon_forms)forms;
    session->last_request_id = last_request;
    if (roots_request)
        tenon_roots_resume(session, roots_request, json_number_value(roots_due), roots);
    tenon_server_note_new_tools(session->server, false);
    return true;
}

bool tenon_session_resume(tenon_session *session, tenon_string saved) {
    const char *end = memchr(saved.data, '\n', saved.size);
    if (!end)
        return false;
    size_t size = (size_t)(end - saved.data);
    json_t *head = tenon_json_parse((tenon_string){saved.data, size}, 0, NULL);
    bool resumed = resume_from(session, head, (tenon_string){end + 1, saved.size - size - 1});
    json_decref(head);
    return resumed;
}
