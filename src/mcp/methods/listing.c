#include "mcp/methods/listing.h"

#include <stdio.h>
#include <stdlib.h>

#include "mcp/methods.h"
#include "schema/encode.h"
#include "schema/type.h"

static void write_hint(tenon_buffer *out, const char *key, bool hint) {
    tenon_json_write_key(out, key);
    tenon_buffer_puts(out, hint ? "true" : "false");
}

static void write_annotations(tenon_buffer *out, const tenon_tool *tool, bool with_title) {
    tenon_buffer_puts(out, ",\"annotations\":{");
    tenon_json_write_member(out, "title", with_title ? tool->title : NULL);
    write_hint(out, "readOnlyHint", tool->effect == TENON_READS);
    if (tool->effect == TENON_WRITES) {
        write_hint(out, "destructiveHint", !tool->additive);
        write_hint(out, "idempotentHint", tool->idempotent);
    }
    write_hint(out, "openWorldHint", tool->open_world);
    tenon_buffer_putc(out, '}');
}

static void write_icon(tenon_buffer *out, const tenon_icon *icon) {
    json_write_comma(out);
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "src", icon->src);
    tenon_json_write_member(out, "mimeType", icon->mime_type);
    tenon_json_write_member(out, "theme", icon->theme);
    if (icon->size) {
        tenon_buffer_puts(out, ",\"sizes\":[");
        json_write_text(out, icon->size);
        tenon_buffer_putc(out, ']');
    }
    tenon_buffer_putc(out, '}');
}

/* An author's JSON, which was checked at the start, but may span lines. */
static void write_compacted(tenon_buffer *out, const char *key, const char *text) {
    json_t *value = tenon_json_parse(tenon_string_of(text), 0, NULL);
    tenon_json_write_key(out, key);
    if (value)
        tenon_json_write(out, value, 0);
    out->failed |= !value;
    json_decref(value);
}

void tenon_begin_entry(tenon_buffer *out, const tenon_entry *entry, enum revision revision) {
    const tenon_tool *tool = entry->tool;
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "name", tenon_tool_key(tool));
    if (revision_has(revision, HAS_TITLES))
        tenon_json_write_member(out, "title", tool->title);
    tenon_json_write_member(out, "description", entry->description);
    if (tool->icons && revision_has(revision, HAS_ICONS)) {
        tenon_buffer_puts(out, ",\"icons\":[");
        for (const tenon_icon *icon = tool->icons; icon->src; icon++)
            write_icon(out, icon);
        tenon_buffer_putc(out, ']');
    }
    if (tool->meta && revision_has(revision, HAS_ENTRY_META))
        write_compacted(out, "_meta", tool->meta);
}

void tenon_write_tool(tenon_buffer *out, const tenon_entry *entry, enum revision revision) {
    const tenon_tool *tool = entry->tool;
    tenon_begin_entry(out, entry, revision);
    if (tool->input_schema) {
        write_compacted(out, "inputSchema", tool->input_schema);
    } else {
        tenon_json_write_key(out, "inputSchema");
        tenon_describe(out, tenon_tool_input(tool), TENON_INPUT);
    }
    if (tool->output && revision_has(revision, HAS_STRUCTURE)) {
        tenon_json_write_key(out, "outputSchema");
        tenon_describe(out, tool->output, TENON_OUTPUT);
    }
    if (revision_has(revision, HAS_ANNOTATIONS))
        write_annotations(out, tool, !revision_has(revision, HAS_TITLES));
    tenon_buffer_putc(out, '}');
}

/* A cursor names its registry too, so that one from before a swap skips no tool in silence. */
const char *tenon_spell_cursor(char text[CURSOR_SIZE], const tenon_server *server,
                               struct cursor cursor) {
    snprintf(text, CURSOR_SIZE, "%zu.%zu.%zu", cursor.entry, cursor.item, server->generation);
    return text;
}

void tenon_refuse_cursor(const struct request *request, const char *list) {
    tenon_reply_error(request, RPC_INVALID_PARAMS,
                      "Invalid params: the cursor is unknown, or the %s have changed since it was "
                      "given; list them again with no cursor",
                      list);
}

bool tenon_read_cursor(const struct message *message, const char *list, struct cursor *cursor) {
    const json_t *sent = json_object_get(message->params, "cursor");
    *cursor = (struct cursor){0};
    if (!sent || json_is_null(sent))
        return true;
    char issued[CURSOR_SIZE], *end;
    cursor->entry = strtoul(json_is_string(sent) ? json_string_value(sent) : "", &end, 10);
    cursor->item = strtoul(end + (*end == '.'), NULL, 10);
    tenon_spell_cursor(issued, message->request.session->server, *cursor);
    if (cursor->entry && tenon_string_is(tenon_json_string(sent), issued))
        return true;
    tenon_refuse_cursor(&message->request, list);
    return false;
}

/* Ends a list's array and its result. Another page starts at `next`, unless that is `end`. */
static void end_page(struct envelope *envelope, size_t next, size_t end) {
    const tenon_server *server = envelope->request->session->server;
    char cursor[CURSOR_SIZE];
    tenon_buffer_putc(envelope->out, ']');
    if (next < end)
        tenon_json_write_member(envelope->out, "nextCursor",
                                tenon_spell_cursor(cursor, server, (struct cursor){next, 0}));
    tenon_write_cache_hints(envelope->out, envelope->request);
    tenon_result_end(envelope, false);
}

void tenon_mcp_list_tools(const struct message *message) {
    const struct request *request = &message->request;
    const tenon_server *server = request->session->server;
    struct cursor cursor;
    if (!tenon_read_cursor(message, "tools", &cursor))
        return;
    size_t count = tenon_registry_count(server->registry), page = server->service->page_size;
    size_t first = cursor.entry;
    if (first && (!page || first % page || first >= count || cursor.item)) {
        tenon_refuse_cursor(request, "tools");
        return;
    }

    size_t end = page && page < count - first ? first + page : count;
    struct envelope envelope = tenon_result_begin(request);
    tenon_json_write_key(envelope.out, "tools");
    tenon_buffer_putc(envelope.out, '[');
    for (size_t i = first; i < end; i++) {
        json_write_comma(envelope.out);
        tenon_write_tool(envelope.out, tenon_registry_entry(server->registry, i),
                         request->revision);
    }
    end_page(&envelope, end, count);
}

size_t tenon_next_entry(const tenon_registry *registry, size_t index,
                        bool (*has)(const tenon_tool *tool)) {
    if (index < tenon_registry_count(registry))
        index = tenon_registry_count(registry);
    while (index < tenon_registry_size(registry) &&
           !has(tenon_registry_entry(registry, index)->tool))
        index++;
    return index;
}

size_t tenon_write_entries(tenon_buffer *out, const struct request *request,
                           const struct list_kind *kind, size_t *index) {
    const tenon_server *server = request->session->server;
    size_t count = 0, page = server->service->page_size;
    *index = tenon_next_entry(server->registry, *index, kind->has);
    for (; *index < tenon_registry_size(server->registry) && (!page || count < page); count++) {
        json_write_comma(out);
        kind->write(out, tenon_registry_entry(server->registry, *index), request->revision);
        *index = tenon_next_entry(server->registry, *index + 1, kind->has);
    }
    return count;
}

void tenon_reply_list(const struct message *message, const struct list_kind *kind) {
    const struct request *request = &message->request;
    const tenon_registry *registry = request->session->server->registry;
    size_t size = tenon_registry_size(registry);
    struct cursor cursor;
    if (!tenon_read_cursor(message, kind->key, &cursor))
        return;
    if (cursor.entry && (cursor.entry >= size || cursor.item ||
                         !kind->has(tenon_registry_entry(registry, cursor.entry)->tool))) {
        tenon_refuse_cursor(request, kind->key);
        return;
    }
    struct envelope envelope = tenon_result_begin(request);
    tenon_json_write_key(envelope.out, kind->key);
    tenon_buffer_putc(envelope.out, '[');
    tenon_write_entries(envelope.out, request, kind, &cursor.entry);
    end_page(&envelope, cursor.entry, size);
}

void tenon_refuse_unknown(const struct request *request, const char *what, tenon_string name) {
    tenon_buffer shown = {0};
    tenon_buffer_excerpt(&shown, name);
    tenon_reply_error(request, RPC_INVALID_PARAMS, "Invalid params: unknown %s '%s'", what,
                      tenon_buffer_string(&shown).data);
    tenon_buffer_free(&shown);
}
