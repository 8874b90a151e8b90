/* resources.c - listing resources and their templates, and reading one.
 *
 * The list is the fixed resources, and then what each lister names. A page holds the work of one
 * lister at most, so that it is one call.
 */
#include "mcp/methods.h"
#include "mcp/methods/listing.h"
#include "tool/roles.h"
#include "tool/uri_template.h"

static bool is_template(const tenon_tool *tool) {
    return tool->role == TENON_ROLE_RESOURCE && tenon_uri_is_template(tool->uri);
}

static bool is_fixed(const tenon_tool *tool) {
    return tool->role == TENON_ROLE_RESOURCE && !tenon_uri_is_template(tool->uri);
}

static bool has_lister(const tenon_tool *tool) {
    return tool->lister != NULL;
}

static const char *mime_type_of(const tenon_tool *resource) {
    return !resource->mime_type && resource->output ? "application/json" : resource->mime_type;
}

static void write_resource(tenon_buffer *out, const tenon_entry *entry, enum revision revision) {
    tenon_begin_entry(out, entry, revision);
    tenon_json_write_member(out, is_fixed(entry->tool) ? "uri" : "uriTemplate", entry->tool->uri);
    tenon_json_write_member(out, "mimeType", mime_type_of(entry->tool));
    tenon_buffer_putc(out, '}');
}

void tenon_mcp_list_templates(const struct message *message) {
    tenon_reply_list(message,
                     &(struct list_kind){"resourceTemplates", is_template, write_resource});
}

static const struct list_kind fixed_resources = {"resources", is_fixed, write_resource};

/* Has the lister of the template at `index` fill a page that starts with the entries `fixed`. A
 * cursor's first place is past the registry by that index. */
static void ask_lister(const struct message *message, size_t index, size_t skip, size_t limit,
                       tenon_buffer *fixed) {
    const tenon_server *server = message->request.session->server;
    const tenon_entry *owner = tenon_registry_entry(server->registry, index);
    size_t size = tenon_registry_size(server->registry);
    size_t next = tenon_next_entry(server->registry, index + 1, has_lister);
    char if_more[CURSOR_SIZE], if_done[CURSOR_SIZE];
    json_t *page = json_pack("{s:I, s:I}", "skip", (json_int_t)skip, "limit", (json_int_t)limit);
    json_t *subject = json_pack(
        "{s:s, s:s*, s:s, s:s*}", "fixed", tenon_buffer_string(fixed).data, "mime_type",
        mime_type_of(owner->tool), "if_more",
        tenon_spell_cursor(if_more, server, (struct cursor){size + index, skip + limit}), "if_done",
        next < size ? tenon_spell_cursor(if_done, server, (struct cursor){size + next, 0}) : NULL);
    const tenon_entry lister = {.tool = owner->tool->lister, .mount = owner->mount};
    if (page && subject && !fixed->failed)
        tenon_submit_call(message, &lister, page, subject);
    else
        tenon_reply_no_memory(&message->request);
    json_decref(page);
    json_decref(subject);
}

void tenon_mcp_list_resources(const struct message *message) {
    const struct request *request = &message->request;
    const tenon_server *server = request->session->server;
    size_t size = tenon_registry_size(server->registry), page = server->service->page_size;
    size_t lister = tenon_next_entry(server->registry, 0, has_lister);
    struct cursor cursor;
    if (lister == size) {
        tenon_reply_list(message, &fixed_resources);
        return;
    }
    if (!tenon_read_cursor(message, "resources", &cursor))
        return;
    if (cursor.entry >= size)
        lister = cursor.entry - size;
    bool is_issued = cursor.entry < size
                         ? !cursor.item
                         : lister < size && cursor.item <= INT32_MAX &&
                               has_lister(tenon_registry_entry(server->registry, lister)->tool);
    if (!is_issued) {
        tenon_refuse_cursor(request, "resources");
        return;
    }

    tenon_buffer fixed = {0};
    size_t count = tenon_write_entries(&fixed, request, &fixed_resources, &cursor.entry);
    if (cursor.entry < size)
        tenon_reply_list(message, &fixed_resources);
    else
        ask_lister(message, lister, cursor.item, page ? page - count : TENON_LISTER_PAGE, &fixed);
    tenon_buffer_free(&fixed);
}

static const char *text_or(const json_t *object, const char *key, const char *otherwise) {
    const json_t *text = json_object_get(object, key);
    return json_string_length(text) ? json_string_value(text) : otherwise;
}

static void write_listed(tenon_buffer *out, const json_t *resource, const json_t *subject,
                         enum revision revision) {
    const char *uri = text_or(resource, "uri", "");
    json_write_comma(out);
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "name", text_or(resource, "name", uri));
    if (revision_has(revision, HAS_TITLES))
        tenon_json_write_member(out, "title", text_or(resource, "title", NULL));
    tenon_json_write_member(out, "description", text_or(resource, "description", NULL));
    tenon_json_write_member(out, "uri", uri);
    tenon_json_write_member(out, "mimeType",
                            text_or(resource, "mime_type", text_or(subject, "mime_type", NULL)));
    tenon_buffer_putc(out, '}');
}

void tenon_write_resources(tenon_buffer *out, const json_t *subject, const tenon_result *result,
                           enum revision revision) {
    json_t *page = result->structured.size ? tenon_json_parse(result->structured, 0, NULL) : NULL;
    const json_t *listed = json_object_get(page, "resources");
    tenon_json_write_key(out, "resources");
    tenon_buffer_putc(out, '[');
    tenon_buffer_puts(out, text_or(subject, "fixed", ""));
    for (size_t i = 0; i < json_array_size(listed); i++)
        write_listed(out, json_array_get(listed, i), subject, revision);
    tenon_buffer_putc(out, ']');
    bool has_more = json_is_true(json_object_get(page, "more"));
    tenon_json_write_member(out, "nextCursor",
                            text_or(subject, has_more ? "if_more" : "if_done", NULL));
    tenon_write_ttl(out, revision, 0);
    out->failed |= result->structured.size && !page;
    json_decref(page);
}

void tenon_reply_not_found(const struct request *request, const json_t *uri, tenon_string why) {
    tenon_buffer text = {0};
    tenon_buffer_puts(&text, "Resource not found: ");
    if (why.size)
        tenon_buffer_append(&text, why.data, why.size);
    else
        tenon_buffer_excerpt(&text, tenon_json_string(uri));
    struct envelope envelope = tenon_error_begin(
        request,
        revision_has(request->revision, HAS_HANDSHAKE) ? RPC_NO_RESOURCE : RPC_INVALID_PARAMS,
        tenon_buffer_string(&text));
    tenon_buffer_puts(envelope.out, ",\"data\":{\"uri\":");
    tenon_json_write(envelope.out, uri, 0);
    tenon_buffer_putc(envelope.out, '}');
    envelope.out->failed |= text.failed;
    tenon_error_end(&envelope);
    tenon_buffer_free(&text);
}

json_t *tenon_uri_or_refuse(const struct message *message) {
    json_t *uri = json_object_get(message->params, "uri");
    if (json_is_string(uri))
        return uri;
    tenon_reply_error(&message->request, RPC_INVALID_PARAMS,
                      "Invalid params: uri must be a string");
    return NULL;
}

void tenon_mcp_read_resource(const struct message *message) {
    const struct request *request = &message->request;
    json_t *uri = tenon_uri_or_refuse(message), *variables = NULL;
    if (!uri)
        return;
    const tenon_entry *entry = tenon_registry_match(request->session->server->registry,
                                                    tenon_json_string(uri), &variables);
    if (!entry)
        tenon_reply_not_found(request, uri, (tenon_string){0});
    else if (!variables)
        tenon_reply_no_memory(request);
    else
        tenon_submit_call(message, entry, variables, uri);
    json_decref(variables);
}

static void write_content(tenon_buffer *out, const tenon_tool *resource, const json_t *uri,
                          tenon_block block) {
    if (block.kind == TENON_BLOCK_LINK)
        block = (tenon_block){.data = tenon_string_of(block.uri), .mime_type = "text/uri-list"};
    bool is_text = block.kind == TENON_BLOCK_TEXT || block.kind == TENON_BLOCK_TEXT_RESOURCE;
    json_write_comma(out);
    tenon_buffer_puts(out, "{\"uri\":");
    tenon_json_write_string(out, block.uri ? tenon_string_of(block.uri) : tenon_json_string(uri));
    tenon_json_write_member(out, "mimeType",
                            block.mime_type ? block.mime_type : mime_type_of(resource));
    tenon_json_write_key(out, is_text ? "text" : "blob");
    tenon_json_write_string(out, block.data);
    tenon_buffer_putc(out, '}');
}

void tenon_write_contents(tenon_buffer *out, const tenon_tool *resource, const json_t *uri,
                          const tenon_result *result, enum revision revision) {
    tenon_json_write_key(out, "contents");
    tenon_buffer_putc(out, '[');
    for (size_t i = 0; i < result->block_count; i++)
        write_content(out, resource, uri, result->blocks[i]);
    tenon_buffer_putc(out, ']');
    tenon_write_ttl(out, revision, resource->ttl);
}
