/* spawn.h - making a child process. process.c then feeds it, and waits for it. */
#ifndef TENON_OS_POSIX_SPAWN_H
#define TENON_OS_POSIX_SPAWN_H

#include <sys/types.h>
#include <tenon/tenon.h>

typedef struct tenon_spawn_plan {
    const tenon_process_options *options;
    int streams[3];             /* become the child's descriptors 0, 1 and 2 */
    int parent_ends[3];         /* the other ends of those that are pipes, or -1 */
    void (*run)(void *context); /* in place of the program, or NULL */
} tenon_spawn_plan;

/* Returns 0 once the program runs, or an errno. */
int tenon_spawn_child(const tenon_spawn_plan *plan, pid_t *pid);

#endif
