/* content.h - a tool's result as tools/call gives it, for a reader that has no session. */
#ifndef TENON_MCP_CONTENT_H
#define TENON_MCP_CONTENT_H

#include <tenon/tenon.h>

void tenon_write_result(tenon_buffer *out, const tenon_tool *tool, const tenon_result *result);

#endif
