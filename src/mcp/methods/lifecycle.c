/* lifecycle.c - how a client of either era meets the server. */
#include "mcp/methods.h"

static void write_offer(tenon_buffer *out, const tenon_service *service) {
    tenon_buffer_puts(out, ",\"capabilities\":{\"tools\":{\"listChanged\":");
    tenon_buffer_puts(out, tenon_service_can_change(service) ? "true}}" : "false}}");
    tenon_json_write_member(out, "instructions", service->program->instructions);
}

void tenon_mcp_initialize(const struct message *message) {
    tenon_session *session = message->request.session;
    const json_t *asked = json_object_get(message->params, "protocolVersion");
    const json_t *capabilities = json_object_get(message->params, "capabilities");
    enum revision revision = revision_named(tenon_json_string(asked), true);
    session->revision = revision == REVISION_COUNT ? REVISION_BY_DEFAULT : revision;
    session->client_has_roots = json_is_object(json_object_get(capabilities, "roots"));
    session->forms = tenon_forms_of(capabilities, session->revision);

    struct envelope envelope = tenon_result_begin(&message->request);
    tenon_json_write_member(envelope.out, "protocolVersion", revision_name(session->revision));
    write_offer(envelope.out, session->server->service);
    tenon_json_write_key(envelope.out, "serverInfo");
    tenon_write_server_info(envelope.out, session->server->service->program, session->revision);
    tenon_result_end(&envelope, false);
}

void tenon_mcp_initialized(const struct message *message) {
    message->request.session->initialized = true;
    tenon_roots_ask(message->request.session);
}

void tenon_mcp_ping(const struct message *message) {
    struct envelope envelope = tenon_result_begin(&message->request);
    tenon_result_end(&envelope, false);
}

void tenon_write_supported_revisions(tenon_buffer *out) {
    tenon_buffer_putc(out, '[');
    for (enum revision revision = 0; revision < REVISION_COUNT; revision++) {
        if (revision_has(revision, HAS_HANDSHAKE))
            continue;
        json_write_comma(out);
        json_write_text(out, revision_name(revision));
    }
    tenon_buffer_putc(out, ']');
}

/* Even a fixed list is kept only for a minute: the next start may have other options. */
void tenon_write_cache_hints(tenon_buffer *out, const tenon_session *session) {
    tenon_buffer_puts(out, ",\"cacheScope\":\"private\",\"ttlMs\":");
    tenon_buffer_puts(out, tenon_service_can_change(session->server->service) ? "0" : "60000");
}

void tenon_mcp_discover(const struct message *message) {
    const tenon_session *session = message->request.session;
    struct envelope envelope = tenon_result_begin(&message->request);
    tenon_json_write_key(envelope.out, "supportedVersions");
    tenon_write_supported_revisions(envelope.out);
    write_offer(envelope.out, session->server->service);
    tenon_write_cache_hints(envelope.out, session);
    tenon_result_end(&envelope, false);
}
