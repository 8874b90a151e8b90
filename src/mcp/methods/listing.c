#include "mcp/methods/listing.h"

#include <stdio.h>
#include <stdlib.h>

#include "mcp/methods.h"
#include "schema/encode.h"
#include "schema/type.h"

enum { CURSOR_SIZE = 48 };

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

void tenon_write_tool(tenon_buffer *out, const tenon_entry *entry, enum revision revision) {
    const tenon_tool *tool = entry->tool;
    tenon_buffer_putc(out, '{');
    tenon_json_write_member(out, "name", tenon_tool_key(tool));
    if (revision_has(revision, HAS_TITLES))
        tenon_json_write_member(out, "title", tool->title);
    tenon_json_write_member(out, "description", entry->description);
    tenon_json_write_key(out, "inputSchema");
    tenon_describe(out, tenon_tool_input(tool), TENON_INPUT);
    if (tool->output && revision_has(revision, HAS_STRUCTURE)) {
        tenon_json_write_key(out, "outputSchema");
        tenon_describe(out, tool->output, TENON_OUTPUT);
    }
    if (revision_has(revision, HAS_ANNOTATIONS))
        write_annotations(out, tool, !revision_has(revision, HAS_TITLES));
    tenon_buffer_putc(out, '}');
}

static void free_listing(struct listing *listing) {
    tenon_buffer_free(&listing->entries);
    tenon_buffer_free(&listing->starts);
}

void tenon_listings_free(tenon_server *server) {
    for (enum revision revision = 0; revision < REVISION_COUNT; revision++)
        free_listing(&server->listings[revision]);
}

/* Returns NULL when memory runs out, never a partial list: a missing tool would go unnoticed. */
static const struct listing *listing_of(tenon_server *server, enum revision revision) {
    struct listing *listing = &server->listings[revision];
    if (listing->starts.size)
        return listing;
    tenon_buffer_append(&listing->starts, &listing->entries.size, sizeof(size_t));
    for (size_t i = 0; i < tenon_registry_count(server->registry); i++) {
        tenon_write_tool(&listing->entries, tenon_registry_entry(server->registry, i), revision);
        tenon_buffer_putc(&listing->entries, ',');
        tenon_buffer_append(&listing->starts, &listing->entries.size, sizeof(size_t));
    }
    if (!listing->entries.failed && !listing->starts.failed)
        return listing;
    free_listing(listing);
    return NULL;
}

/* A cursor names its registry too, so that one from before a swap skips no tool in silence. */
static const char *spell_cursor(char *cursor, const tenon_server *server, size_t first) {
    snprintf(cursor, CURSOR_SIZE, "%zu.%zu", first, server->generation);
    return cursor;
}

static bool read_cursor(const tenon_server *server, const json_t *cursor, size_t *first) {
    *first = 0;
    if (!cursor || json_is_null(cursor))
        return true;
    size_t page = server->service->page_size;
    if (!json_is_string(cursor) || !page)
        return false;
    char issued[CURSOR_SIZE];
    *first = strtoul(json_string_value(cursor), NULL, 10);
    return *first > 0 && *first % page == 0 && *first < tenon_registry_count(server->registry) &&
           tenon_string_is(tenon_json_string(cursor), spell_cursor(issued, server, *first));
}

void tenon_mcp_list_tools(const struct message *message) {
    const struct request *request = &message->request;
    tenon_server *server = request->session->server;
    size_t first;
    if (!read_cursor(server, json_object_get(message->params, "cursor"), &first)) {
        tenon_reply_error(request, RPC_INVALID_PARAMS,
                          "Invalid params: the cursor is unknown, or the tools have changed since "
                          "it was given; list them again with no cursor");
        return;
    }
    const struct listing *listing = listing_of(server, request->revision);
    if (!listing) {
        tenon_reply_no_memory(request);
        return;
    }

    size_t count = tenon_registry_count(server->registry), page = server->service->page_size;
    size_t end = page && page < count - first ? first + page : count;
    const size_t *starts = (const void *)listing->starts.data;
    struct envelope envelope = tenon_result_begin(request);
    tenon_json_write_key(envelope.out, "tools");
    tenon_buffer_putc(envelope.out, '[');
    if (end > first)
        tenon_buffer_append(envelope.out, listing->entries.data + starts[first],
                            starts[end] - starts[first] - 1);
    tenon_buffer_putc(envelope.out, ']');

    char cursor[CURSOR_SIZE];
    if (end < count)
        tenon_json_write_member(envelope.out, "nextCursor", spell_cursor(cursor, server, end));
    if (!revision_has(request->revision, HAS_HANDSHAKE))
        tenon_write_cache_hints(envelope.out, request->session);
    tenon_result_end(&envelope, false);
}
