/* portable.c - run_command as it is on a system that has none of Linux's own calls. */
#include "process.h"

int main(int argc, char **argv) {
    const tenon_program program = {
        .name = "portable", .version = "1", .toolsets = TENON_TOOLSETS(process_toolset())};
    return tenon_main(&program, argc, argv);
}
