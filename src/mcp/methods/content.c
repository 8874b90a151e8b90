/* content.c - a handler's result, in the form that a revision has for it. */
#include "mcp/methods/content.h"

#include "mcp/methods.h"

static void write_data(tenon_buffer *out, const char *key, tenon_string data) {
    tenon_json_write_key(out, key);
    tenon_json_write_string(out, data);
}

static void write_text(tenon_buffer *out, tenon_string text) {
    tenon_buffer_puts(out, "{\"type\":\"text\",\"text\":");
    tenon_json_write_string(out, text);
}

static const char *mime_type_of(const tenon_block *block) {
    return block->mime_type ? block->mime_type : "application/octet-stream";
}

static void write_media(tenon_buffer *out, const char *type, const tenon_block *block) {
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "type", type);
    write_data(out, "data", block->data);
    tenon_json_write_member(out, "mimeType", mime_type_of(block));
}

static void write_audio_as_text(tenon_buffer *out, const tenon_block *block) {
    tenon_buffer text = {0};
    tenon_buffer_printf(&text, "[Audio of type %s, which this client cannot receive]",
                        mime_type_of(block));
    write_text(out, tenon_buffer_string(&text));
    out->failed |= text.failed;
    tenon_buffer_free(&text);
}

static void write_address(tenon_buffer *out, const tenon_block *block, const char *data_key) {
    tenon_json_write_member(out, "uri", block->uri);
    tenon_json_write_member(out, "mimeType", block->mime_type);
    write_data(out, data_key, block->data);
}

void tenon_write_block(tenon_buffer *out, const tenon_block *block, enum revision revision) {
    switch (block->kind) {
    case TENON_BLOCK_TEXT: write_text(out, block->data); break;
    case TENON_BLOCK_IMAGE: write_media(out, "image", block); break;
    case TENON_BLOCK_AUDIO:
        if (revision_has(revision, HAS_AUDIO))
            write_media(out, "audio", block);
        else
            write_audio_as_text(out, block);
        break;
    case TENON_BLOCK_TEXT_RESOURCE:
    case TENON_BLOCK_BLOB_RESOURCE:
        tenon_buffer_puts(out, "{\"type\":\"resource\",\"resource\":{");
        write_address(out, block, block->kind == TENON_BLOCK_TEXT_RESOURCE ? "text" : "blob");
        tenon_buffer_putc(out, '}');
        break;
    case TENON_BLOCK_LINK:
        if (revision_has(revision, HAS_LINKS)) {
            tenon_buffer_puts(out, "{\"type\":\"resource_link\"");
            write_address(out, block, "name");
        } else {
            write_text(out, tenon_string_of(block->uri));
        }
        break;
    }
    tenon_buffer_putc(out, '}');
}

static void write_problem(tenon_buffer *out, const tenon_problem *problem) {
    json_write_comma(out);
    tenon_buffer_puts(out, "{\"parameterName\":");
    json_write_text(out, problem->path);
    tenon_buffer_puts(out, ",\"kind\":");
    json_write_text(out, problem->kind);
    tenon_buffer_puts(out, ",\"expectedType\":");
    json_write_text(out, problem->expected_type);
    tenon_buffer_puts(out, ",\"receivedType\":");
    if (problem->received_type)
        json_write_text(out, problem->received_type);
    else
        tenon_buffer_puts(out, "null");
    for (size_t i = 0; i < problem->available_count; i++) {
        tenon_buffer_puts(out, i ? "," : ",\"availableParameters\":[");
        json_write_text(out, problem->available[i]);
    }
    tenon_buffer_puts(out, problem->available_count ? "]}" : "}");
}

static void write_error(tenon_buffer *out, const tenon_tool *tool, const tenon_result *result) {
    json_write_comma(out);
    tenon_buffer_puts(out, "\"tenon/error\":{\"toolName\":");
    json_write_text(out, tenon_tool_key(tool));
    tenon_buffer_puts(out, ",\"message\":");
    tenon_json_write_string(out, result->block_count ? result->blocks[0].data : (tenon_string){0});
    tenon_buffer_puts(out, ",\"errorType\":");
    json_write_text(out, tenon_outcome_name(result->outcome));
    for (size_t i = 0; i < result->problem_count; i++) {
        tenon_buffer_puts(out, i ? "" : ",\"parameterErrors\":[");
        write_problem(out, &result->problems[i]);
    }
    tenon_buffer_puts(out, result->problem_count ? "]}" : "}");
}

/* The members of a result, up to its _meta. */
static void write_members(tenon_buffer *out, const tenon_result *result, enum revision revision) {
    json_write_comma(out);
    tenon_buffer_puts(out, "\"content\":[");
    for (size_t i = 0; i < result->block_count; i++) {
        json_write_comma(out);
        tenon_write_block(out, &result->blocks[i], revision);
    }
    tenon_buffer_putc(out, ']');

    if (result->outcome != TENON_OK) {
        tenon_buffer_puts(out, ",\"isError\":true");
    } else if (result->structured.size && revision_has(revision, HAS_STRUCTURE)) {
        tenon_buffer_puts(out, ",\"structuredContent\":");
        tenon_buffer_append(out, result->structured.data, result->structured.size);
    }
}

/* Only a tool's result can hold an error, for the model to read. The rest go to the client. */
static void reply_failure(const struct request *request, const tenon_tool *tool,
                          const json_t *subject, const tenon_result *result) {
    tenon_string cause = tenon_string_of("");
    if (result->block_count)
        cause = (tenon_string){result->blocks[0].data.data + result->cause_offset,
                               result->blocks[0].data.size - result->cause_offset};
    bool is_refusal =
        result->outcome == TENON_REFUSED || result->outcome == TENON_INVALID_ARGUMENTS;
    if (is_refusal && tool->role == TENON_ROLE_RESOURCE)
        tenon_reply_not_found(request, subject, cause);
    else
        tenon_reply_error(request, is_refusal ? RPC_INVALID_PARAMS : RPC_INTERNAL_ERROR,
                          "%s: %s: %.*s", is_refusal ? "Invalid params" : "Internal error",
                          tenon_tool_key(tool), (int)cause.size, cause.data);
}

void tenon_reply_result(const struct request *request, const tenon_tool *tool,
                        const json_t *subject, const tenon_result *result) {
    bool failed = result->outcome != TENON_OK;
    if (failed && tool->role != TENON_ROLE_TOOL) {
        reply_failure(request, tool, subject, result);
        return;
    }
    struct envelope envelope = tenon_result_begin(request);
    tenon_buffer *out = envelope.out;
    enum revision revision = request->revision;
    switch (tool->role) {
    case TENON_ROLE_TOOL: write_members(out, result, revision); break;
    case TENON_ROLE_RESOURCE: tenon_write_contents(out, tool, subject, result, revision); break;
    case TENON_ROLE_PROMPT: tenon_write_messages(out, tool, result, revision); break;
    case TENON_ROLE_LISTER: tenon_write_resources(out, subject, result, revision); break;
    case TENON_ROLE_COMPLETER: tenon_write_completion(out, result); break;
    }
    if (failed) {
        tenon_result_begin_meta(&envelope);
        write_error(envelope.out, tool, result);
    }
    tenon_result_end(&envelope, failed);
}

void tenon_write_result(tenon_buffer *out, const tenon_tool *tool, const tenon_result *result) {
    tenon_buffer_putc(out, '{');
    write_members(out, result, REVISION_BY_DEFAULT);
    if (result->outcome != TENON_OK) {
        tenon_buffer_puts(out, ",\"_meta\":{");
        write_error(out, tool, result);
        tenon_buffer_putc(out, '}');
    }
    tenon_buffer_putc(out, '}');
}
