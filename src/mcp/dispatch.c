/* dispatch.c - from a line to the function of its method, or to the one error that refuses it. */
#include "mcp/methods.h"

/* A CALL may run a handler, so it waits while the session has no room. */
enum trait { HANDSHAKE = 1, STATELESS = 2, BOTH_ERAS = HANDSHAKE | STATELESS, CALL = 4 };

/* Of a method that only a server with a handler of that role has. */
enum { ROLE_SHIFT = 3 };
#define NEEDS(role) (1U << (ROLE_SHIFT + TENON_ROLE_##role))

static const struct method {
    const char *name;
    void (*serve)(const struct message *message);
    unsigned traits; /* none for a notification */
} methods[] = {
    {"tools/call", tenon_mcp_call_tool, BOTH_ERAS | CALL},
    {"tools/list", tenon_mcp_list_tools, BOTH_ERAS},
    {"initialize", tenon_mcp_initialize, HANDSHAKE},
    {"ping", tenon_mcp_ping, HANDSHAKE},
    {"server/discover", tenon_mcp_discover, STATELESS},
    {"subscriptions/listen", tenon_mcp_listen, STATELESS},
    {"resources/list", tenon_mcp_list_resources, BOTH_ERAS | CALL | NEEDS(RESOURCE)},
    {"resources/templates/list", tenon_mcp_list_templates, BOTH_ERAS | NEEDS(RESOURCE)},
    {"resources/read", tenon_mcp_read_resource, BOTH_ERAS | CALL | NEEDS(RESOURCE)},
    {"resources/subscribe", tenon_mcp_subscribe, HANDSHAKE | NEEDS(RESOURCE)},
    {"resources/unsubscribe", tenon_mcp_unsubscribe, HANDSHAKE | NEEDS(RESOURCE)},
    {"prompts/list", tenon_mcp_list_prompts, BOTH_ERAS | NEEDS(PROMPT)},
    {"prompts/get", tenon_mcp_get_prompt, BOTH_ERAS | CALL | NEEDS(PROMPT)},
    {"completion/complete", tenon_mcp_complete, BOTH_ERAS | CALL | NEEDS(COMPLETER)},
    {"notifications/initialized", tenon_mcp_initialized, 0},
    {"notifications/cancelled", tenon_mcp_cancelled, 0},
    {"notifications/roots/list_changed", tenon_mcp_roots_changed, 0},
};

/* An id is copied into its reply, so one in a line that is over the limit needs its own limit. */
enum { LONGEST_SKIPPED_ID = 1 << 20 };

static const struct method *method_named(tenon_string name) {
    for (size_t i = 0; i < TENON_COUNT(methods); i++)
        if (tenon_string_is(name, methods[i].name))
            return &methods[i];
    return NULL;
}

void tenon_write_as_sent(tenon_buffer *out, const json_t *value, tenon_string text,
                         const char *const *path) {
    /* A tree has lost the digits of a real, and the sign of -0. */
    if (json_is_string(value) || json_integer_value(value)) {
        tenon_json_write(out, value, 0);
    } else if (!*path) {
        tenon_buffer_append(out, text.data, text.size);
    } else {
        tenon_member_finder finder = {.key = *path, .limit = SIZE_MAX};
        tenon_member_finder_feed(&finder, text);
        tenon_write_as_sent(out, value, tenon_buffer_string(&finder.value), path + 1);
        out->failed |= finder.value.failed || finder.name.failed;
        tenon_member_finder_free(&finder);
    }
}

static bool is_id(const json_t *value) {
    return json_is_string(value) || json_is_number(value);
}

/* Returns false without memory. The session must then end: an error with no id would leave the
 * client waiting for ever. */
static bool take_id(struct request *request, const json_t *id, tenon_string text,
                    const char *const *path) {
    tenon_buffer *buffer = &request->session->id;
    buffer->size = 0;
    buffer->failed = false;
    if (is_id(id))
        tenon_write_as_sent(buffer, id, text, path);
    request->id = (tenon_string){buffer->data, buffer->failed ? 0 : buffer->size};
    return !buffer->failed;
}

static void refuse_line(tenon_session *session, tenon_member_finder *finder,
                        const tenon_json_error *error) {
    struct request request = {.session = session, .revision = session->revision};
    tenon_string raw = tenon_buffer_string(&finder->value);
    tenon_json_error of_id = {.fault = TENON_JSON_INVALID};
    bool is_nested = raw.data[0] == '{' || raw.data[0] == '[';
    json_t *id = is_nested ? NULL : tenon_json_parse(raw, 0, &of_id);
    session->broken |= !take_id(&request, id, raw, (const char *const[]){NULL}) ||
                       of_id.fault == TENON_JSON_NO_MEMORY || finder->value.failed ||
                       finder->name.failed;
    json_decref(id);
    tenon_member_finder_free(finder);

    if (error->fault == TENON_JSON_NO_MEMORY)
        tenon_reply_no_memory(&request);
    else if (error->fault == TENON_JSON_OVER_LIMIT)
        tenon_reply_error(&request, RPC_INVALID_REQUEST, "Invalid request: %s", error->message);
    else if (error->column > 0)
        tenon_reply_error(&request, RPC_PARSE_ERROR, "Parse error at column %d: %s", error->column,
                          error->message);
    else
        tenon_reply_error(&request, RPC_PARSE_ERROR, "Parse error: %s", error->message);
}

static void refuse_version(const struct request *request, const json_t *version) {
    struct envelope envelope = tenon_error_begin(request, RPC_UNSUPPORTED_VERSION,
                                                 tenon_string_of("Unsupported protocol version"));
    tenon_buffer_puts(envelope.out, ",\"data\":{\"supported\":");
    tenon_write_supported_revisions(envelope.out);
    tenon_json_write_key(envelope.out, "requested");
    tenon_json_write(envelope.out, version, 0);
    tenon_buffer_putc(envelope.out, '}');
    tenon_error_end(&envelope);
}

/* Gives the request its revision, or refuses it and returns false. */
static bool choose_revision(struct message *message, const struct method *method) {
    struct request *request = &message->request;
    const json_t *meta = json_object_get(message->params, "_meta");
    const json_t *version = json_object_get(meta, MCP_META("protocolVersion"));
    const json_t *capabilities = json_object_get(meta, MCP_META("clientCapabilities"));
    bool stateless = version || capabilities || (method && method->traits == STATELESS);

    if (request->batch && (stateless || (method && method->serve == tenon_mcp_initialize))) {
        tenon_reply_error(request, RPC_INVALID_REQUEST,
                          "Invalid request: this request cannot be part of a batch");
        return false;
    }
    if (!stateless)
        return true;

    enum revision revision = revision_named(tenon_json_string(version), false);
    if (!json_is_string(version)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS, "Invalid params: _meta needs the string %s",
                          MCP_META("protocolVersion"));
    } else if (revision == REVISION_COUNT) {
        refuse_version(request, version);
    } else if (!json_is_object(capabilities)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS, "Invalid params: _meta needs the object %s",
                          MCP_META("clientCapabilities"));
    } else {
        request->revision = revision;
        return true;
    }
    return false;
}

static void refuse_method(const struct request *request, tenon_string name, bool in_other_era) {
    tenon_buffer shown = {0};
    tenon_buffer_excerpt(&shown, name);
    tenon_reply_error(request, RPC_METHOD_NOT_FOUND, "Method not found: %s%s%s",
                      tenon_buffer_string(&shown).data, in_other_era ? " is no request in " : "",
                      in_other_era ? revision_name(request->revision) : "");
    tenon_buffer_free(&shown);
}

static void serve_request(struct message *message, tenon_string name, bool has_bad_params) {
    const struct request *request = &message->request;
    const struct method *method = method_named(name);
    if (method && method->traits >> ROLE_SHIFT & ~request->session->server->roles)
        method = NULL;
    if (!choose_revision(message, method))
        return;
    enum trait era = revision_has(request->revision, HAS_HANDSHAKE) ? HANDSHAKE : STATELESS;
    if (!method || !(method->traits & era))
        refuse_method(request, name, method != NULL);
    else if (has_bad_params)
        tenon_reply_error(request, RPC_INVALID_PARAMS, "Invalid params: params must be an object");
    else if (!(method->traits & CALL) || !tenon_held_calls_take(message))
        method->serve(message);
}

void tenon_begin_call(const struct message *message) {
    method_named(tenon_json_string(json_object_get(message->root, "method")))->serve(message);
}

static const char *fault_of_envelope(const struct message *message, const json_t *id,
                                     const json_t *method) {
    if (!json_is_object(message->root))
        return "a message must be an object";
    if (!tenon_string_is(tenon_json_string(json_object_get(message->root, "jsonrpc")), "2.0"))
        return "jsonrpc must be \"2.0\"";
    if (!json_is_string(method))
        return "method must be a string";
    if (id && !is_id(id))
        return "id must be a string or a number";
    if (id && batch_is_full(message->request.batch))
        return BATCH_IS_FULL;
    return NULL;
}

static void serve_message(tenon_session *session, json_t *root, tenon_string text,
                          struct batch *batch) {
    json_t *id = json_object_get(root, "id"), *name = json_object_get(root, "method");
    if (!name && (json_object_get(root, "result") || json_object_get(root, "error"))) {
        tenon_client_requests_receive(session, root);
        return;
    }
    json_t *params = json_object_get(root, "params");
    struct message message = {
        .request = {.session = session, .revision = session->revision, .batch = batch},
        .text = text,
        .root = root,
        .params = json_is_object(params) ? params : NULL};
    const char *fault = fault_of_envelope(&message, id, name);

    if (!take_id(&message.request, id, text, (const char *const[]){"id", NULL})) {
        session->broken = true;
    } else if (fault) {
        tenon_reply_error(&message.request, RPC_INVALID_REQUEST, "Invalid request: %s", fault);
    } else if (id) {
        serve_request(&message, tenon_json_string(name),
                      params && !message.params && !json_is_null(params));
    } else {
        const struct method *method = method_named(tenon_json_string(name));
        if (method && !method->traits)
            method->serve(&message);
    }
}

static void serve_batch(tenon_session *session, json_t *members, tenon_string text) {
    const struct request nobody = {.session = session, .revision = session->revision};
    if (!revision_has(session->revision, HAS_BATCHES)) {
        tenon_reply_error(&nobody, RPC_INVALID_REQUEST,
                          "Invalid request: revision %s has no batches; send one message a line",
                          revision_name(session->revision));
        return;
    }
    if (!json_array_size(members)) {
        tenon_reply_error(&nobody, RPC_INVALID_REQUEST, "Invalid request: the batch is empty");
        return;
    }
    struct batch *batch = tenon_batch_create();
    if (!batch) {
        tenon_reply_no_memory(&nobody);
        return;
    }
    for (size_t i = 0; i < json_array_size(members); i++)
        serve_message(session, json_array_get(members, i), tenon_json_next_item(&text), batch);
    tenon_batch_release(batch, session);
}

void tenon_session_read(tenon_session *session, tenon_string line) {
    line = tenon_utf8_skip_bom(line);
    line.size -= line.size && line.data[line.size - 1] == '\r';
    tenon_string text = line;
    while (text.size && tenon_ascii_is_blank(*text.data))
        text.data++, text.size--;
    if (!text.size)
        return;

    tenon_server_take_swap(session->server);
    tenon_json_error error;
    json_t *root = tenon_json_parse(line, 0, &error);
    if (json_is_array(root)) {
        serve_batch(session, root, text);
    } else if (root) {
        serve_message(session, root, text, NULL);
    } else {
        tenon_member_finder finder = {.key = "id", .limit = SIZE_MAX};
        tenon_member_finder_feed(&finder, text);
        refuse_line(session, &finder, &error);
    }
    json_decref(root);
}

void tenon_session_skip(tenon_session *session, tenon_string piece) {
    if (!session->overlong.key) {
        session->overlong = (tenon_member_finder){.key = "id", .limit = LONGEST_SKIPPED_ID};
        piece = tenon_utf8_skip_bom(piece);
    }
    tenon_member_finder_feed(&session->overlong, piece);
}

void tenon_session_refuse_skipped(tenon_session *session, bool too_long) {
    /* The parser has the words for this, and judges a text's size before it looks at any of it. */
    tenon_json_error error = {.fault = TENON_JSON_NO_MEMORY};
    if (too_long)
        tenon_json_parse((tenon_string){"", SIZE_MAX}, 0, &error);
    refuse_line(session, &session->overlong, &error);
    session->overlong.key = NULL;
}
