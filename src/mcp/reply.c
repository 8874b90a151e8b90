#include "mcp/reply.h"

#include <stdlib.h>

#include "tool/result.h"

static struct draft begin(const struct asker *asker) {
    tenon_buffer *out = asker->batch ? &asker->batch->replies : &asker->session->out;
    struct draft draft = {asker, out, out->size};
    tenon_buffer_puts(out, "{\"jsonrpc\":\"2.0\",");
    if (asker->id.size) {
        tenon_buffer_puts(out, "\"id\":");
        tenon_buffer_append(out, asker->id.data, asker->id.size);
        tenon_buffer_putc(out, ',');
    } else if (revision_has(asker->session->revision, HAS_NULL_ID)) {
        tenon_buffer_puts(out, "\"id\":null,");
    }
    return draft;
}

/* Closes the message, or takes it all back and returns false. */
static bool end(struct draft *draft) {
    tenon_buffer_append(draft->out, draft->asker && draft->asker->batch ? "}}," : "}}\n", 3);
    if (!draft->out->failed)
        return true;
    draft->out->failed = false;
    draft->out->size = draft->start;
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

struct draft tenon_result_begin(const struct asker *asker) {
    struct draft draft = begin(asker);
    tenon_buffer_puts(draft.out, "\"result\":{");
    if (!revision_has(asker->revision, HAS_HANDSHAKE))
        tenon_buffer_puts(draft.out, "\"resultType\":\"complete\"");
    return draft;
}

void tenon_result_begin_meta(struct draft *draft) {
    const struct asker *asker = draft->asker;
    json_write_comma(draft->out);
    tenon_buffer_puts(draft->out, "\"_meta\":{");
    if (revision_has(asker->revision, HAS_HANDSHAKE))
        return;
    tenon_buffer_puts(draft->out, "\"" MCP_META("serverInfo") "\":");
    tenon_write_server_info(draft->out, asker->session->service->program, asker->revision);
}

void tenon_result_end(struct draft *draft, bool has_meta) {
    bool needs_meta = !revision_has(draft->asker->revision, HAS_HANDSHAKE);
    if (needs_meta && !has_meta)
        tenon_result_begin_meta(draft);
    if (needs_meta || has_meta)
        tenon_buffer_putc(draft->out, '}');
    if (!end(draft))
        tenon_reply_no_memory(draft->asker);
}

struct draft tenon_error_begin(const struct asker *asker, enum rpc_error code,
                               tenon_string message) {
    struct draft draft = begin(asker);
    tenon_buffer_puts(draft.out, "\"error\":{\"code\":");
    tenon_buffer_integer(draft.out, code);
    tenon_buffer_puts(draft.out, ",\"message\":");
    tenon_json_write_string(draft.out, message);
    return draft;
}

void tenon_error_end(struct draft *draft) {
    if (!end(draft))
        tenon_reply_no_memory(draft->asker);
}

void tenon_reply_no_memory(const struct asker *asker) {
    const char *message = asker->asked_to_write
                              ? "Internal error: out of memory." TENON_MAY_HAVE_ACTED
                              : "Internal error: out of memory";
    struct draft draft = tenon_error_begin(asker, RPC_INTERNAL_ERROR, tenon_string_of(message));
    asker->session->broken |= !end(&draft);
}

void tenon_reply_error(const struct asker *asker, enum rpc_error code, const char *format, ...) {
    tenon_buffer message = {0};
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(&message, format, values);
    va_end(values);
    if (message.failed) {
        tenon_reply_no_memory(asker);
    } else {
        struct draft draft = tenon_error_begin(asker, code, tenon_buffer_string(&message));
        tenon_error_end(&draft);
    }
    tenon_buffer_free(&message);
}

struct draft tenon_notice_begin(tenon_session *session, const char *method, int64_t id) {
    struct draft draft = {NULL, &session->out, session->out.size};
    tenon_buffer_puts(draft.out, "{\"jsonrpc\":\"2.0\"");
    if (id > 0) {
        tenon_json_write_key(draft.out, "id");
        tenon_buffer_integer(draft.out, id);
    }
    tenon_json_write_member(draft.out, "method", method);
    tenon_buffer_puts(draft.out, ",\"params\":{");
    return draft;
}

void tenon_notice_end(struct draft *draft, tenon_session *session) {
    session->broken |= !end(draft);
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
