/* basics.c - the toolset. Names and fields follow llm4s, and convert_time MCP's time server. */
#include "basics.h"

TENON_TOOLSET(basics, (stateless, independent, strict), "Time, arithmetic, UUIDs and JSON",
    extern_tool(get_current_datetime), extern_tool(convert_time), extern_tool(calculator),
    extern_tool(generate_uuid), extern_tool(json_tool));
