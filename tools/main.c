/* main.c - the tenon program: its toolsets, handed to libtenon as any server's would be. */
#include <tenon/tenon.h>
#include <tenon/toolsets.h>

#include "new.h"

int main(int argc, char **argv) {
    const tenon_toolset toolsets[] = {
#ifdef WITH_FILES
        files_toolset(),
#endif
#ifdef WITH_STORE
        store_toolset(),
#endif
#ifdef WITH_BASICS
        basics_toolset(),
#endif
#ifdef WITH_PROCESS
        process_toolset(),
#endif
#ifdef WITH_WEB
        web_toolset(),
#endif
        tenon_on_request(examples_toolset()),
        new_toolset(),
    };
    const tenon_program program = {
        .name = "tenon",
        .version = TENON_VERSION,
        .title = "tenon",
        .description = "File, time and data tools in one small program",
        .toolsets = {toolsets, TENON_COUNT(toolsets)},
        /* Enough for these tools, and a full pool then fits under a cap on address space. */
        .worker_stack = 2 << 20,
    };
    return tenon_main(&program, argc, argv);
}
