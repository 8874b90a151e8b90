/* unisolated.c - the basics with every tool on the loop, so that checking each transition of each
 * zone does not take a process for each. With one thread, setting TZ harms nothing. */
#include <locale.h>

#include "basics.h"

enum { MAX_TOOLS = 8 };

int main(int argc, char **argv) {
    setlocale(LC_ALL, ""); /* as an author's program may */

    tenon_toolset basics = basics_toolset();
    tenon_tool tools[MAX_TOOLS];
    const tenon_tool *entries[MAX_TOOLS];
    if (basics.tool_count > MAX_TOOLS)
        return 1;
    for (size_t i = 0; i < basics.tool_count; i++) {
        tools[i] = *basics.tools[i];
        tools[i].run = TENON_INLINE;
        entries[i] = &tools[i];
    }
    basics.tools = entries;

    const tenon_program program = {.name = "unisolated", .version = "1", .toolsets = {&basics, 1}};
    return tenon_main(&program, argc, argv);
}
