/* server.h - what all of a server's sessions share: the tools, the middleware and the scheduler.
 *
 * It runs on a libuv loop that its owner turns, and touches no signal and no standard stream.
 */
#ifndef TENON_MCP_SERVER_H
#define TENON_MCP_SERVER_H

#include "mcp/changes.h"
#include "mcp/revision.h"
#include "run/scheduler.h"

/* What is served. The server borrows all of it. */
typedef struct tenon_service {
    const tenon_program *program;
    const tenon_settings *settings;
    tenon_registry *registry;
    const tenon_middleware *middleware;
    size_t middleware_count;
    size_t page_size;                  /* 0 for one page */
    bool reloads;                      /* another program may take the session over */
    void (*on_wake)(tenon_pool *pool); /* see tenon_pool */
} tenon_service;

static inline bool tenon_service_can_change(const tenon_service *service) {
    return service->program->live || service->reloads;
}

typedef struct tenon_server {
    const tenon_service *service;
    tenon_scheduler scheduler;
    struct link sessions;
    uv_timer_t timer; /* for the first reply that a client will be late with */

    tenon_registry *registry; /* what the middleware admitted */
    size_t generation;        /* how many swaps there have been */
    unsigned roles; /* that any of its registries has had: a capability is never taken back */
    tenon_changes changes;
} tenon_server;

static inline bool tenon_server_has(const tenon_server *server, enum tenon_role role) {
    return server->roles & 1U << role;
}

/* Returns an errno, or 0. */
int tenon_server_open(tenon_server *server, const tenon_service *service, uv_loop_t *loop);

/* Serves what the sessions were fed, and starts the calls that can start. Call it once a turn of
 * the loop, before that waits, and again after sending output, which may have made room. */
void tenon_server_advance(tenon_server *server);

/* Lets the middleware write what it gathered. Call it once the replies of a turn are out. */
void tenon_server_flush(const tenon_server *server);

/* Only when it has no sessions. Its memory must last through the loop's next turn. */
void tenon_server_close(tenon_server *server);

#endif
