/* portable.c - run_command as it is on a system that has no descriptor for a child's exit. */
#include "exit_watch.h"
#include "process.h"

/* The linker takes this in place of the library's. */
int process_exit_watch(pid_t child) {
    (void)child;
    return -1;
}

int main(int argc, char **argv) {
    const tenon_program program = {
        .name = "portable", .version = "1", .toolsets = TENON_TOOLSETS(process_toolset())};
    return tenon_main(&program, argc, argv);
}
