/* basics.c - the toolset. Names and fields follow llm4s, and convert_time MCP's time server. */
#include "basics.h"

TENON_TOOLSET(basics, (stateless, independent, strict), "Time, arithmetic, UUIDs and JSON",
    extern_tool(basics_get_current_datetime), extern_tool(basics_convert_time),
    extern_tool(basics_calculator), extern_tool(basics_generate_uuid), extern_tool(basics_json_tool));
