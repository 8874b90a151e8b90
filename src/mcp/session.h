/* session.h - one client's conversation: lines come in, and bytes gather in `out`. It does no I/O.
 *
 * Whoever carries the bytes hands over lines while the session has room, calls advance once a turn
 * of the loop, and drains `out`.
 */
#ifndef TENON_MCP_SESSION_H
#define TENON_MCP_SESSION_H

#include "mcp/revision.h"
#include "run/scheduler.h"
#include "json/raw.h"

/* What is served. The session borrows all of it. */
typedef struct tenon_service {
    const tenon_program *program;
    const tenon_settings *settings;
    tenon_registry *registry;
    const tenon_middleware *middleware;
    size_t middleware_count;
    size_t page_size; /* 0 for one page */
    bool reloads;     /* another program may take the session over */
} tenon_service;

/* Lets the middleware write what it gathered in a turn of the loop. */
static inline void tenon_service_flush(const tenon_service *service) {
    for (size_t i = 0; i < service->middleware_count; i++)
        if (service->middleware[i].flush)
            service->middleware[i].flush(service->middleware[i].state);
}

static inline bool tenon_service_can_change(const tenon_service *service) {
    return service->program->live || service->reloads;
}

/* A tools/list, rendered once for each registry and revision. */
struct listing {
    tenon_buffer entries; /* each followed by a comma */
    tenon_buffer starts;  /* a size_t for each entry, and one for the end */
};

typedef struct tenon_session {
    const tenon_service *service;
    tenon_scheduler scheduler;

    tenon_buffer out;
    size_t sent; /* how much of `out` has gone; its carrier keeps this */
    bool broken; /* there was no memory even for an error, so a request went unanswered */

    tenon_registry *registry; /* what the middleware admitted */
    size_t generation;        /* how many swaps there have been */
    struct listing listings[REVISION_COUNT];

    enum revision revision; /* of the handshake */
    bool initialized, client_has_roots;
    int64_t roots_request; /* the id of the latest roots/list */
    struct link subscriptions;
    size_t subscription_count;

    tenon_buffer id;       /* of the message being read */
    tenon_finder overlong; /* looks for the id of a line that is too long to keep */
} tenon_session;

bool tenon_session_open(tenon_session *session, const tenon_service *service, uv_loop_t *loop,
                        const struct bell *bell);

/* `line` is without its line feed. */
void tenon_session_read(tenon_session *session, tenon_string line);

/* A line that cannot be kept comes in pieces instead, and is then refused. */
void tenon_session_skim(tenon_session *session, tenon_string piece);
void tenon_session_refuse_skimmed(tenon_session *session, bool too_long);

/* False while replies or waiting calls are past their budget. */
bool tenon_session_has_room(const tenon_session *session);

/* Takes up a swapped registry, and starts the calls that can start. */
void tenon_session_advance(tenon_session *session);

/* Closes the subscriptions. Calls go on until they are answered. */
void tenon_session_end_input(tenon_session *session);

/* All that another program needs to go on where no call is unanswered. NULL without memory. */
json_t *tenon_session_state_create(const tenon_session *session);

/* Has a session that was just opened go on from `state`, and tell the client that the tools have
 * changed. False if the state is not understood, or without memory. */
bool tenon_session_resume(tenon_session *session, json_t *state);

/* Only when the scheduler has no jobs. */
void tenon_session_close(tenon_session *session);

#endif
