/* session.c - a session's life, and the registry that it serves. dispatch.c reads its lines. */
#include "mcp/methods.h"
#include "run/live.h"

static tenon_registry *admit(const tenon_service *service, const tenon_registry *registry) {
    return tenon_registry_admit(registry, service->middleware, service->middleware_count);
}

bool tenon_session_open(tenon_session *session, const tenon_service *service, uv_loop_t *loop,
                        const struct bell *bell) {
    *session = (tenon_session){.service = service,
                               .revision = REVISION_BY_DEFAULT,
                               .registry = admit(service, service->registry),
                               .scheduler = {.hooks = &tenon_mcp_job_hooks,
                                             .settings = service->settings,
                                             .middleware = service->middleware,
                                             .middleware_count = service->middleware_count}};
    list_init(&session->subscriptions);
    if (!session->registry || !tenon_scheduler_open(&session->scheduler, loop, bell)) {
        tenon_registry_free(session->registry);
        return false;
    }
    tenon_live_attach(service->program->live, service->registry, bell);
    return true;
}

void tenon_session_note_new_tools(tenon_session *session) {
    session->generation++;
    tenon_listings_free(session);
    tenon_announce_new_tools(session);
    if (!session->roots_request)
        tenon_roots_ask(session);
}

void tenon_session_take_swap(tenon_session *session) {
    tenon_registry *swapped = tenon_live_take(session->service->program->live);
    if (!swapped)
        return;
    tenon_registry *admitted = admit(session->service, swapped);
    tenon_registry_free(swapped);
    if (!admitted) {
        session->broken = true;
        return;
    }
    tenon_registry_free(session->registry);
    session->registry = admitted;
    tenon_session_note_new_tools(session);
}

bool tenon_session_has_room(const tenon_session *session) {
    return !tenon_session_is_backed_up(session) && tenon_scheduler_has_room(&session->scheduler);
}

void tenon_session_advance(tenon_session *session) {
    tenon_session_take_swap(session);
    tenon_scheduler_advance(&session->scheduler);
}

void tenon_session_end_input(tenon_session *session) {
    tenon_subscriptions_end(session);
    session->client_has_roots = false;
    if (session->scheduler.roots_due)
        tenon_scheduler_set_roots(&session->scheduler, NULL);
}

void tenon_session_close(tenon_session *session) {
    tenon_live_detach(session->service->program->live);
    tenon_subscriptions_end(session);
    tenon_scheduler_close(&session->scheduler);
    tenon_listings_free(session);
    tenon_registry_free(session->registry);
    tenon_finder_free(&session->overlong);
    tenon_buffer_free(&session->id);
    tenon_buffer_free(&session->out);
}
