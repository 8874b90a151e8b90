#include "mcp/server.h"

#include <errno.h>
#include <math.h>

#include "base/clock.h"
#include "mcp/methods.h"
#include "run/live.h"

static tenon_registry *admit(const tenon_service *service, const tenon_registry *registry) {
    return tenon_registry_admit(registry, service->middleware, service->middleware_count);
}

int tenon_server_open(tenon_server *server, const tenon_service *service, uv_loop_t *loop) {
    *server = (tenon_server){.service = service,
                             .registry = admit(service, service->registry),
                             .scheduler = {.settings = service->settings,
                                           .middleware = service->middleware,
                                           .middleware_count = service->middleware_count}};
    list_init(&server->sessions);
    int error = server->registry ? tenon_scheduler_open(&server->scheduler, loop) : ENOMEM;
    if (error) {
        tenon_registry_free(server->registry);
        return error;
    }
    server->scheduler.pool.on_wake = service->on_wake;
    uv_timer_init(loop, &server->timer);
    server->roles = tenon_registry_roles(server->registry);
    tenon_changes_open(&server->changes, &server->scheduler.pool);
    tenon_live_attach(service->program->live, service->registry, &server->scheduler.pool);
    return 0;
}

void tenon_server_note_new_tools(tenon_server *server, bool only_tools) {
    server->generation++;
    server->roles |= tenon_registry_roles(server->registry);
    LIST_EACH(link, &server->sessions) {
        tenon_session *session = ITEM_OF(link, tenon_session, link);
        tenon_announce_new_tools(session, only_tools);
        if (!session->roots_request.id)
            tenon_roots_ask(session);
    }
}

void tenon_server_take_swap(tenon_server *server) {
    tenon_registry *swapped = tenon_live_take(server->service->program->live);
    if (!swapped)
        return;
    tenon_registry *admitted = admit(server->service, swapped);
    tenon_registry_free(swapped);
    if (!admitted) {
        LIST_EACH(link, &server->sessions)
            ITEM_OF(link, tenon_session, link)->broken = true;
        return;
    }
    bool only_tools = tenon_registry_differs_only_in_tools(server->registry, admitted);
    tenon_registry_free(server->registry);
    server->registry = admitted;
    tenon_server_note_new_tools(server, only_tools);
}

/* Returns whether there was anything to serve. */
static bool serve_sessions(tenon_server *server) {
    bool served = false;
    LIST_EACH(link, &server->sessions)
        served |= tenon_session_serve(ITEM_OF(link, tenon_session, link));
    return served;
}

static void time_client_requests(uv_timer_t *timer) {
    tenon_server *server = ITEM_OF(timer, tenon_server, timer);
    double next = INFINITY;
    LIST_EACH(link, &server->sessions) {
        double due = tenon_client_requests_expire(ITEM_OF(link, tenon_session, link));
        next = due < next ? due : next;
    }
    if (next < INFINITY)
        clock_start_timer(timer, time_client_requests, next);
    else
        uv_timer_stop(timer);
}

void tenon_server_advance(tenon_server *server) {
    tenon_server_take_swap(server);
    serve_sessions(server);
    /* A call that starts makes room for another, which no event would bring up. */
    do {
        time_client_requests(&server->timer);
        tenon_scheduler_advance(&server->scheduler);
    } while (serve_sessions(server));
    tenon_announce_changes(server);
}

void tenon_server_flush(const tenon_server *server) {
    const tenon_service *service = server->service;
    for (size_t i = 0; i < service->middleware_count; i++)
        if (service->middleware[i].flush)
            service->middleware[i].flush(service->middleware[i].state);
}

void tenon_server_close(tenon_server *server) {
    tenon_changes_close(&server->changes);
    tenon_live_detach(server->service->program->live);
    uv_close((uv_handle_t *)&server->timer, NULL);
    tenon_scheduler_close(&server->scheduler);
    tenon_registry_free(server->registry);
}
