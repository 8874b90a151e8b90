/* lifecycle.c - how a client of either era meets the server. */
#include "mcp/methods.h"

static void write_capability(tenon_buffer *out, const tenon_server *server, enum tenon_role role,
                             const char *key) {
    tenon_json_write_key(out, key);
    tenon_buffer_puts(out, role == TENON_ROLE_RESOURCE ? "{\"subscribe\":true," : "{");
    tenon_buffer_puts(out, "\"listChanged\":");
    tenon_buffer_puts(out, tenon_list_can_change(server, role) ? "true}" : "false}");
}

static void write_offer(tenon_buffer *out, const tenon_server *server, enum revision revision) {
    tenon_buffer_puts(out, ",\"capabilities\":{");
    if (tenon_server_has(server, TENON_ROLE_TOOL) || !server->roles ||
        tenon_service_can_change(server->service))
        write_capability(out, server, TENON_ROLE_TOOL, "tools");
    if (tenon_server_has(server, TENON_ROLE_RESOURCE))
        write_capability(out, server, TENON_ROLE_RESOURCE, "resources");
    if (tenon_server_has(server, TENON_ROLE_PROMPT))
        write_capability(out, server, TENON_ROLE_PROMPT, "prompts");
    if (tenon_server_has(server, TENON_ROLE_COMPLETER) && revision_has(revision, HAS_COMPLETIONS))
        tenon_buffer_puts(out, ",\"completions\":{}");
    tenon_buffer_putc(out, '}');
    tenon_json_write_member(out, "instructions", server->service->program->instructions);
}

void tenon_mcp_initialize(const struct message *message) {
    tenon_session *session = message->request.session;
    const json_t *asked = json_object_get(message->params, "protocolVersion");
    const json_t *capabilities = json_object_get(message->params, "capabilities");
    enum revision revision = revision_named(tenon_json_string(asked), true);
    session->revision = revision == REVISION_COUNT ? REVISION_BY_DEFAULT : revision;
    session->announced_roles = session->server->roles;
    session->client_has_roots = json_is_object(json_object_get(capabilities, "roots"));
    session->forms = tenon_forms_of(capabilities, session->revision);

    struct envelope envelope = tenon_result_begin(&message->request);
    tenon_json_write_member(envelope.out, "protocolVersion", revision_name(session->revision));
    write_offer(envelope.out, session->server, session->revision);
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

void tenon_write_ttl(tenon_buffer *out, enum revision revision, double seconds) {
    if (revision_has(revision, HAS_HANDSHAKE))
        return;
    tenon_buffer_puts(out, ",\"cacheScope\":\"private\",\"ttlMs\":");
    tenon_buffer_integer(out, (int64_t)(seconds * 1000));
}

/* Even a fixed list is kept only for a minute: the next start may have other options. */
void tenon_write_cache_hints(tenon_buffer *out, const struct request *request) {
    bool can_change = tenon_service_can_change(request->session->server->service);
    tenon_write_ttl(out, request->revision, can_change ? 0 : 60);
}

void tenon_mcp_discover(const struct message *message) {
    const tenon_session *session = message->request.session;
    struct envelope envelope = tenon_result_begin(&message->request);
    tenon_json_write_key(envelope.out, "supportedVersions");
    tenon_write_supported_revisions(envelope.out);
    write_offer(envelope.out, session->server, message->request.revision);
    tenon_write_cache_hints(envelope.out, &message->request);
    tenon_result_end(&envelope, false);
}
