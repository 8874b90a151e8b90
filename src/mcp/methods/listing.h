/* listing.h - a tool as tools/list shows it. */
#ifndef TENON_MCP_LISTING_H
#define TENON_MCP_LISTING_H

#include "mcp/revision.h"
#include "tool/registry.h"

void tenon_write_tool(tenon_buffer *out, const tenon_entry *entry, enum revision revision);

#endif
