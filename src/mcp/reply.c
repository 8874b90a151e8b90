#include "mcp/reply.h"

#include <stdlib.h>

#include "tool/result.h"

static struct envelope begin(const struct request *request) {
    tenon_buffer *out = request->batch ? &request->batch->replies : &request->session->out;
    struct envelope envelope = {request, out, out->size};
    tenon_buffer_puts(out, "{\"jsonrpc\":\"2.0\",");
    if (request->id.size) {
        tenon_buffer_puts(out, "\"id\":");
        tenon_buffer_append(out, request->id.data, request->id.size);
        tenon_buffer_putc(out, ',');
    } else if (revision_has(request->session->revision, HAS_NULL_ID)) {
        tenon_buffer_puts(out, "\"id\":null,");
    }
    return envelope;
}

/* Closes the message, or takes it all back and returns false. */
static bool end(struct envelope *envelope) {
    tenon_buffer_append(envelope->out,
                        envelope->request && envelope->request->batch ? "}}," : "}}\n", 3);
    if (!envelope->out->failed)
        return true;
    envelope->out->failed = false;
    envelope->out->size = envelope->start;
    return false;
}

void tenon_write_server_info(tenon_buffer *out, const tenon_program *program,
                             enum revision revision) {
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "name", program->name);
    tenon_json_write_member(out, "version", program->version);
    if (revision_has(revision, HAS_TITLES))
        tenon_json_write_member(out, "title", program->title);
    if (revision_has(revision, HAS_SERVER_DESCRIPTION))
        tenon_json_write_member(out, "description", program->description);
    tenon_buffer_putc(out, '}');
}

struct envelope tenon_result_begin(const struct request *request) {
    struct envelope envelope = begin(request);
    tenon_buffer_puts(envelope.out, "\"result\":{");
    if (!revision_has(request->revision, HAS_HANDSHAKE))
        tenon_buffer_puts(envelope.out, "\"resultType\":\"complete\"");
    return envelope;
}

void tenon_result_begin_meta(struct envelope *envelope) {
    const struct request *request = envelope->request;
    json_write_comma(envelope->out);
    tenon_buffer_puts(envelope->out, "\"_meta\":{");
    if (revision_has(request->revision, HAS_HANDSHAKE))
        return;
    tenon_buffer_puts(envelope->out, "\"" MCP_META("serverInfo") "\":");
    tenon_write_server_info(envelope->out, request->session->server->service->program,
                            request->revision);
}

void tenon_result_end(struct envelope *envelope, bool has_meta) {
    bool needs_meta = !revision_has(envelope->request->revision, HAS_HANDSHAKE);
    if (needs_meta && !has_meta)
        tenon_result_begin_meta(envelope);
    if (needs_meta || has_meta)
        tenon_buffer_putc(envelope->out, '}');
    if (!end(envelope))
        tenon_reply_no_memory(envelope->request);
}

void tenon_reply_input_required(const struct request *request, const char *key, const char *method,
                                const json_t *params, const char *state) {
    struct envelope envelope = begin(request);
    tenon_buffer *out = envelope.out;
    tenon_buffer_puts(out, "\"result\":{\"resultType\":\"input_required\",\"inputRequests\":{");
    tenon_json_write_key(out, key);
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "method", method);
    if (params) {
        tenon_json_write_key(out, "params");
        tenon_json_write(out, params, 0);
    }
    tenon_buffer_puts(out, "}}");
    tenon_json_write_member(out, "requestState", state);
    tenon_result_end(&envelope, false);
}

struct envelope tenon_error_begin(const struct request *request, enum rpc_error code,
                                  tenon_string message) {
    struct envelope envelope = begin(request);
    tenon_buffer_puts(envelope.out, "\"error\":{\"code\":");
    tenon_buffer_integer(envelope.out, code);
    tenon_buffer_puts(envelope.out, ",\"message\":");
    tenon_json_write_string(envelope.out, message);
    return envelope;
}

void tenon_error_end(struct envelope *envelope) {
    if (!end(envelope))
        tenon_reply_no_memory(envelope->request);
}

void tenon_reply_no_memory(const struct request *request) {
    const char *message = request->asked_to_write
                              ? "Internal error: out of memory." TENON_MAY_HAVE_ACTED
                              : "Internal error: out of memory";
    struct envelope envelope =
        tenon_error_begin(request, RPC_INTERNAL_ERROR, tenon_string_of(message));
    request->session->broken |= !end(&envelope);
}

void tenon_reply_error(const struct request *request, enum rpc_error code, const char *format,
                       ...) {
    tenon_buffer message = {0};
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(&message, format, values);
    va_end(values);
    if (message.failed) {
        tenon_reply_no_memory(request);
    } else {
        struct envelope envelope = tenon_error_begin(request, code, tenon_buffer_string(&message));
        tenon_error_end(&envelope);
    }
    tenon_buffer_free(&message);
}

struct envelope tenon_message_begin(tenon_session *session, const char *method, int64_t id) {
    struct envelope envelope = {NULL, &session->out, session->out.size};
    tenon_buffer_puts(envelope.out, "{\"jsonrpc\":\"2.0\"");
    if (id > 0) {
        tenon_json_write_key(envelope.out, "id");
        tenon_buffer_integer(envelope.out, id);
    }
    tenon_json_write_member(envelope.out, "method", method);
    tenon_buffer_puts(envelope.out, ",\"params\":{");
    return envelope;
}

void tenon_message_end(struct envelope *envelope, tenon_session *session) {
    session->broken |= !end(envelope);
}

struct batch *tenon_batch_create(void) {
    struct batch *batch = malloc(sizeof *batch);
    if (batch)
        *batch = (struct batch){.holders = 1};
    return batch;
}

void tenon_batch_release(struct batch *batch, tenon_session *session) {
    if (!batch || --batch->holders)
        return;
    tenon_buffer *replies = &batch->replies, *out = &session->out;
    if (replies->size && tenon_buffer_reserve(out, replies->size + 2)) {
        tenon_buffer_putc(out, '[');
        tenon_buffer_append(out, replies->data, replies->size - 1);
        tenon_buffer_puts(out, "]\n");
    }
    session->broken |= out->failed;
    tenon_buffer_free(replies);
    free(batch);
}
