/* completion.c - suggesting values for a prompt's arguments and a template's variables. */
#include "mcp/methods.h"
#include "schema/type.h"
#include "tool/roles.h"

static const tenon_entry *owner_or_refuse(const struct request *request, const json_t *ref) {
    tenon_string type = tenon_json_string(json_object_get(ref, "type"));
    const json_t *uri = json_object_get(ref, "uri");
    if (tenon_string_is(type, "ref/prompt"))
        return tenon_prompt_or_refuse(request, json_object_get(ref, "name"));
    if (!tenon_string_is(type, "ref/resource") || !json_is_string(uri)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: ref must be a ref/prompt with a name, or a ref/resource "
                          "with a uri");
        return NULL;
    }
    const tenon_entry *entry =
        tenon_registry_find_uri(request->session->server->registry, tenon_json_string(uri));
    if (!entry)
        tenon_refuse_unknown(request, "resource template", tenon_json_string(uri));
    return entry;
}

static const tenon_field *field_named(const tenon_type *type, tenon_string name) {
    for (size_t i = 0; i < type->count; i++)
        if (tenon_string_is(name, tenon_field_key(&type->fields[i])))
            return &type->fields[i];
    return NULL;
}

static void reply_choices(const struct request *request, const char *const *choices, size_t count,
                          tenon_string typed) {
    struct envelope envelope = tenon_result_begin(request);
    tenon_json_write_key(envelope.out, "completion");
    tenon_buffer_puts(envelope.out, "{\"values\":[");
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (strlen(choices[i]) < typed.size ||
            tenon_ascii_compare(choices[i], typed.data, typed.size) != 0 ||
            ++total > TENON_MOST_SUGGESTIONS)
            continue;
        json_write_comma(envelope.out);
        json_write_text(envelope.out, choices[i]);
    }
    tenon_buffer_printf(envelope.out, "],\"total\":%zu,\"hasMore\":%s}", total,
                        total > TENON_MOST_SUGGESTIONS ? "true" : "false");
    tenon_result_end(&envelope, false);
}

static void ask_completer(const struct message *message, const tenon_entry *owner, json_t *name,
                          json_t *value) {
    json_t *context = json_object_get(json_object_get(message->params, "context"), "arguments");
    json_t *partial =
        json_pack("{s:O, s:O, s:O?}", "name", name, "value", value, "context", context);
    const tenon_entry completer = {.tool = owner->tool->completer, .mount = owner->mount};
    if (partial)
        tenon_submit_call(message, &completer, partial, NULL);
    else
        tenon_reply_no_memory(&message->request);
    json_decref(partial);
}

void tenon_mcp_complete(const struct message *message) {
    const struct request *request = &message->request;
    const tenon_entry *owner = owner_or_refuse(request, json_object_get(message->params, "ref"));
    if (!owner)
        return;
    const json_t *argument = json_object_get(message->params, "argument");
    json_t *name = json_object_get(argument, "name"), *value = json_object_get(argument, "value");
    const tenon_field *field = field_named(tenon_tool_input(owner->tool), tenon_json_string(name));
    const char *const *choices = NULL;
    size_t count = field ? tenon_type_choices(field->type, &choices) : 0;

    if (!json_is_string(name) || !json_is_string(value))
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: argument needs the strings name and value");
    else if (!field)
        tenon_refuse_unknown(request, "argument", tenon_json_string(name));
    else if (count || !owner->tool->completer)
        reply_choices(request, choices, count, tenon_json_string(value));
    else
        ask_completer(message, owner, name, value);
}

void tenon_write_completion(tenon_buffer *out, const tenon_result *result) {
    tenon_json_write_key(out, "completion");
    if (result->structured.size)
        tenon_buffer_append(out, result->structured.data, result->structured.size);
    else /* a middleware answered */
        tenon_buffer_puts(out, "{\"values\":[]}");
}
