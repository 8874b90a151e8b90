/* methods.h - one function for each method, and what they share with the session. */
#ifndef TENON_MCP_METHODS_H
#define TENON_MCP_METHODS_H

#include "mcp/reply.h"

struct message {
    struct request request;
    tenon_string text;
    json_t *root;
    json_t *params; /* an object, or NULL */
};

/* What the client of a stateless request says that it can do. */
static inline const json_t *message_capabilities(const struct message *message) {
    return json_object_get(json_object_get(message->params, "_meta"),
                           MCP_META("clientCapabilities"));
}

/* Appends as JSON a string or number that must come back just as it was sent. `path` is the keys
 * that lead to `value` in `text`, and ends in NULL. */
void tenon_write_as_sent(tenon_buffer *out, const json_t *value, tenon_string text,
                         const char *const *path);

static inline bool tenon_session_is_backed_up(const tenon_session *session) {
    enum { MOST_UNSENT = 1 << 20 };
    return session->out.size - session->sent >= MOST_UNSENT;
}

/* server.c */
void tenon_server_take_swap(tenon_server *server);
void tenon_server_note_new_tools(tenon_server *server, bool only_tools);

/* session.c and lines.c: each returns whether there was anything to serve. */
bool tenon_session_serve(tenon_session *session);
bool tenon_lines_serve(tenon_session *session);

/* dispatch.c: a line that cannot be kept is skipped in pieces, and is then refused. */
void tenon_session_skip(tenon_session *session, tenon_string piece);
void tenon_session_refuse_skipped(tenon_session *session, bool too_long);
void tenon_begin_call(const struct message *message); /* one that was held */

/* client_requests.c: the caller of the first fills the request, and sends it. To withdraw one,
 * remove its link. Expiring returns when the next is due. */
void tenon_client_request_await(tenon_session *session, struct client_request *request);
void tenon_client_requests_receive(tenon_session *session, const json_t *response);
double tenon_client_requests_expire(tenon_session *session);
void tenon_client_requests_end(tenon_session *session);
bool tenon_client_requests_are_awaited(const tenon_session *session);

/* held_calls.c: taking returns false if the call may begin now, and beginning whether any did. With
 * no `id`, all are cancelled. Only those that came as lines of their own can be written as such. */
bool tenon_held_calls_take(const struct message *message);
bool tenon_held_calls_begin(tenon_session *session);
void tenon_held_calls_cancel(tenon_session *session, const tenon_string *id);
bool tenon_held_calls_stop_input(const tenon_session *session);
bool tenon_held_calls_are_lines(const tenon_session *session);
void tenon_held_calls_write(const tenon_session *session, tenon_buffer *out);

/* methods/lifecycle.c */
void tenon_mcp_initialize(const struct message *message);
void tenon_mcp_initialized(const struct message *message);
void tenon_mcp_ping(const struct message *message);
void tenon_mcp_discover(const struct message *message);
void tenon_write_supported_revisions(tenon_buffer *out);

/* The cache hints, in a revision that has them: for so many seconds; and for what is declared. */
void tenon_write_ttl(tenon_buffer *out, enum revision revision, double seconds);
void tenon_write_cache_hints(tenon_buffer *out, const struct request *request);

/* methods/listing.c */
void tenon_mcp_list_tools(const struct message *message);
void tenon_refuse_unknown(const struct request *request, const char *what, tenon_string name);

/* methods/calls.c */
void tenon_mcp_call_tool(const struct message *message);

/* Runs the entry's handler, whatever its role, and replies. `arguments` is an object or NULL.
 * `subject`, such as a resource's URI, is kept for tenon_reply_result. */
void tenon_submit_call(const struct message *message, const tenon_entry *entry, json_t *arguments,
                       json_t *subject);
void tenon_mcp_cancelled(const struct message *message);
extern const tenon_job_hooks tenon_mcp_job_hooks;

/* methods/content.c */
void tenon_write_block(tenon_buffer *out, const tenon_block *block, enum revision revision);
void tenon_reply_result(const struct request *request, const tenon_tool *tool,
                        const json_t *subject, const tenon_result *result);

/* methods/resources.c. Here and below, what is named or_refuse returns NULL once it has replied,
 * and what writes appends the members of a result. `why` may be empty. */
void tenon_mcp_list_resources(const struct message *message);
void tenon_mcp_list_templates(const struct message *message);
void tenon_mcp_read_resource(const struct message *message);
json_t *tenon_uri_or_refuse(const struct message *message);
void tenon_reply_not_found(const struct request *request, const json_t *uri, tenon_string why);
void tenon_write_resources(tenon_buffer *out, const json_t *subject, const tenon_result *result,
                           enum revision revision);
void tenon_write_contents(tenon_buffer *out, const tenon_tool *resource, const json_t *uri,
                          const tenon_result *result, enum revision revision);

/* methods/prompts.c */
void tenon_mcp_list_prompts(const struct message *message);
void tenon_mcp_get_prompt(const struct message *message);
const tenon_entry *tenon_prompt_or_refuse(const struct request *request, const json_t *name);
void tenon_write_messages(tenon_buffer *out, const tenon_tool *prompt, const tenon_result *result,
                          enum revision revision);

/* methods/completion.c */
void tenon_mcp_complete(const struct message *message);
void tenon_write_completion(tenon_buffer *out, const tenon_result *result);

/* methods/subscriptions.c */
void tenon_mcp_subscribe(const struct message *message);
void tenon_mcp_unsubscribe(const struct message *message);
void tenon_announce_changes(tenon_server *server);
bool tenon_list_can_change(const tenon_server *server, enum tenon_role role);
void tenon_mcp_listen(const struct message *message);
void tenon_subscriptions_cancel(tenon_session *session, tenon_string id);
void tenon_subscriptions_end(tenon_session *session);
void tenon_announce_new_tools(tenon_session *session, bool only_tools);
json_t *tenon_subscriptions_state_create(const tenon_session *session);
bool tenon_subscriptions_resume(tenon_session *session, const json_t *state);

/* methods/questions.c: adding is the job's ask hook. Serving sends what is new and drops what is
 * lost, and returns whether there was any. Resuming serves a request with a requestState. With no
 * `id`, all are cancelled. */
enum tenon_forms tenon_forms_of(const json_t *capabilities, enum revision revision);
bool tenon_questions_add(tenon_job *job);
bool tenon_questions_serve(tenon_session *session);
void tenon_questions_resume(const struct message *message, const tenon_entry *entry,
                            const json_t *arguments, const json_t *subject);
void tenon_questions_cancel(tenon_session *session, const tenon_string *id);
bool tenon_questions_owe_replies(const tenon_session *session);

/* methods/roots.c: taking gives a stateless call the roots in its request, if it needs any. Where
 * they are missing it replies, and returns false. */
bool tenon_roots_take(const struct message *message, const tenon_entry *entry, tenon_job *job);
void tenon_roots_forget(tenon_session *session);
void tenon_mcp_roots_changed(const struct message *message);
void tenon_roots_ask(tenon_session *session);
json_t *tenon_roots_state_create(const tenon_session *session); /* as a client lists them */
void tenon_roots_resume(tenon_session *session, int64_t id, double due, const json_t *roots);

#endif
