/* listing.h - what the lists of tools, resources and prompts share: entries, pages and cursors. */
#ifndef TENON_MCP_LISTING_H
#define TENON_MCP_LISTING_H

#include "mcp/revision.h"
#include "tool/registry.h"

struct message;
struct request;
struct tenon_server;

void tenon_write_tool(tenon_buffer *out, const tenon_entry *entry, enum revision revision);

/* Opens an object, with the members that entries of every role have. */
void tenon_begin_entry(tenon_buffer *out, const tenon_entry *entry, enum revision revision);

struct list_kind {
    const char *key;
    bool (*has)(const tenon_tool *tool);
    void (*write)(tenon_buffer *out, const tenon_entry *entry, enum revision revision);
};

/* Replies with the page that the message asks for. */
void tenon_reply_list(const struct message *message, const struct list_kind *kind);

/* The index of the first such entry that is no tool, from `index` on; or the registry's size. */
size_t tenon_next_entry(const tenon_registry *registry, size_t index,
                        bool (*has)(const tenon_tool *tool));

/* Appends up to a page of entries, moves `*index` to the next, and returns their number. */
size_t tenon_write_entries(tenon_buffer *out, const struct request *request,
                           const struct list_kind *kind, size_t *index);

/* Where a page starts: at an entry of the registry, and at an item of what its lister names. */
struct cursor {
    size_t entry, item;
};

enum { CURSOR_SIZE = 64 };
const char *tenon_spell_cursor(char text[CURSOR_SIZE], const struct tenon_server *server,
                               struct cursor cursor);

/* Refuses the request, and returns false, unless its cursor is absent or of this registry. */
bool tenon_read_cursor(const struct message *message, const char *list, struct cursor *cursor);
void tenon_refuse_cursor(const struct request *request, const char *list);

#endif
