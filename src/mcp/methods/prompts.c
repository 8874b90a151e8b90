/* prompts.c - listing prompts, and getting one. */
#include "mcp/methods.h"
#include "mcp/methods/listing.h"
#include "schema/type.h"

static bool is_prompt(const tenon_tool *tool) {
    return tool->role == TENON_ROLE_PROMPT;
}

static void write_prompt(tenon_buffer *out, const tenon_entry *entry, enum revision revision) {
    const tenon_type *input = tenon_tool_input(entry->tool);
    tenon_begin_entry(out, entry, revision);
    tenon_buffer_puts(out, ",\"arguments\":[");
    for (size_t i = 0; i < input->count; i++) {
        const tenon_field *field = &input->fields[i];
        tenon_buffer_puts(out, i ? ",{" : "{");
        tenon_json_write_member(out, "name", tenon_field_key(field));
        tenon_json_write_member(out, "description", field->doc);
        tenon_json_write_key(out, "required");
        tenon_buffer_puts(out, field->presence == TENON_REQUIRED ? "true}" : "false}");
    }
    tenon_buffer_puts(out, "]}");
}

void tenon_mcp_list_prompts(const struct message *message) {
    tenon_reply_list(message, &(struct list_kind){"prompts", is_prompt, write_prompt});
}

const tenon_entry *tenon_prompt_or_refuse(const struct request *request, const json_t *name) {
    const tenon_entry *entry =
        tenon_registry_find_any(request->session->server->registry, tenon_json_string(name));
    if (entry && is_prompt(entry->tool))
        return entry;
    if (json_is_string(name))
        tenon_refuse_unknown(request, "prompt", tenon_json_string(name));
    else
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: name must be a string, the name of a prompt");
    return NULL;
}

void tenon_mcp_get_prompt(const struct message *message) {
    const struct request *request = &message->request;
    json_t *arguments = json_object_get(message->params, "arguments");
    const tenon_entry *entry =
        tenon_prompt_or_refuse(request, json_object_get(message->params, "name"));
    if (entry && arguments && !json_is_null(arguments) && !json_is_object(arguments))
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: arguments must be an object");
    else if (entry)
        tenon_submit_call(message, entry, json_is_object(arguments) ? arguments : NULL, NULL);
}

void tenon_write_messages(tenon_buffer *out, const tenon_tool *prompt, const tenon_result *result,
                          enum revision revision) {
    tenon_json_write_member(out, "description", prompt->doc);
    tenon_json_write_key(out, "messages");
    tenon_buffer_putc(out, '[');
    for (size_t i = 0; i < result->block_count; i++) {
        tenon_buffer_puts(out, i ? ",{" : "{");
        tenon_json_write_member(out, "role",
                                result->blocks[i].from_assistant ? "assistant" : "user");
        tenon_json_write_key(out, "content");
        tenon_write_block(out, &result->blocks[i], revision);
        tenon_buffer_putc(out, '}');
    }
    tenon_buffer_putc(out, ']');
}
