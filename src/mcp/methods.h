/* methods.h - one function for each method, and what they share with the session. */
#ifndef TENON_MCP_METHODS_H
#define TENON_MCP_METHODS_H

#include "mcp/reply.h"

struct message {
    struct asker asker;
    tenon_string text;
    json_t *root;
    json_t *params; /* an object, or NULL */
};

/* Appends as JSON a string or number that must come back just as it was sent. `path` is the keys
 * that lead to `value` in `text`, and ends in NULL. */
void tenon_write_as_sent(tenon_buffer *out, const json_t *value, tenon_string text,
                         const char *const *path);

static inline bool tenon_session_is_backed_up(const tenon_session *session) {
    enum { MOST_UNSENT = 1 << 20 };
    return session->out.size - session->sent >= MOST_UNSENT;
}

/* session.c */
void tenon_session_take_swap(tenon_session *session);
void tenon_session_note_new_tools(tenon_session *session);

/* lifecycle.c */
void tenon_mcp_initialize(const struct message *message);
void tenon_mcp_initialized(const struct message *message);
void tenon_mcp_ping(const struct message *message);
void tenon_mcp_discover(const struct message *message);
void tenon_write_supported_revisions(tenon_buffer *out);
void tenon_write_cache_hints(tenon_buffer *out, const tenon_session *session);

/* listing.c */
void tenon_mcp_list_tools(const struct message *message);
void tenon_listings_free(tenon_session *session);

/* calls.c */
void tenon_mcp_call_tool(const struct message *message);
void tenon_mcp_cancelled(const struct message *message);
extern const tenon_job_hooks tenon_mcp_job_hooks;

/* content.c */
void tenon_reply_result(const struct asker *asker, const tenon_tool *tool,
                        const tenon_result *result);

/* subscriptions.c */
void tenon_mcp_listen(const struct message *message);
void tenon_subscriptions_cancel(tenon_session *session, tenon_string id);
void tenon_subscriptions_end(tenon_session *session);
void tenon_announce_new_tools(tenon_session *session);
json_t *tenon_subscriptions_state_create(const tenon_session *session);
bool tenon_subscriptions_resume(tenon_session *session, const json_t *state);

/* roots.c */
void tenon_mcp_roots_changed(const struct message *message);
void tenon_roots_ask(tenon_session *session);
void tenon_roots_hear(tenon_session *session, const json_t *response);
void tenon_roots_adopt(tenon_session *session, const json_t *roots);
json_t *tenon_roots_state_create(const tenon_session *session); /* as a client lists them */

#endif
