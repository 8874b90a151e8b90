/* resume.c - what a session has agreed with its client, carried over to another program. */
#include "base/clock.h"
#include "mcp/methods.h"

json_t *tenon_session_state_create(const tenon_session *session) {
    return json_pack("{s:s, s:b, s:b, s:I, s:I, s:f, s:o, s:o}", "revision",
                     revision_name(session->revision), "initialized", session->initialized,
                     "client_has_roots", session->client_has_roots, "generation",
                     (json_int_t)session->generation, "roots_request",
                     (json_int_t)session->roots_request, "roots_due", session->scheduler.roots_due,
                     "roots", tenon_roots_state_create(session), "subscriptions",
                     tenon_subscriptions_state_create(session));
}

bool tenon_session_resume(tenon_session *session, json_t *state) {
    const char *revision;
    int initialized, client_has_roots;
    json_int_t generation, roots_request;
    double roots_due;
    json_t *roots, *subscriptions;
    if (json_unpack(state, "{s:s, s:b, s:b, s:I, s:I, s:F, s:o, s:o}", "revision", &revision,
                    "initialized", &initialized, "client_has_roots", &client_has_roots,
                    "generation", &generation, "roots_request", &roots_request, "roots_due",
                    &roots_due, "roots", &roots, "subscriptions", &subscriptions) < 0)
        return false;
    enum revision agreed = revision_named(tenon_string_of(revision), true);
    if (agreed == REVISION_COUNT || !tenon_subscriptions_resume(session, subscriptions))
        return false;

    session->revision = agreed;
    session->initialized = initialized;
    session->client_has_roots = client_has_roots;
    session->generation = (size_t)generation;
    session->roots_request = roots_request;
    if (roots_due)
        tenon_scheduler_await_roots(&session->scheduler, roots_due - tenon_clock());
    else if (json_is_array(roots))
        tenon_roots_adopt(session, roots);
    tenon_session_note_new_tools(session);
    return true;
}
