/* spawn.h - starting another program, with no shell and no loop. */
#ifndef TENON_SPAWN_H
#define TENON_SPAWN_H

#include <sys/types.h>

#include "base/arena.h"

typedef struct tenon_launch {
    const char *program; /* with no slash, it is looked for on PATH */
    char *const *argv;
    char *const *environment; /* NULL for that of this process */
    int streams[3];           /* become its descriptors 0, 1 and 2 */
    bool leads_group;         /* in a new process group */
} tenon_launch;

/* Returns an errno, or 0. */
int tenon_spawn(pid_t *pid, const tenon_launch *launch);

/* The environment of this process, with one more NAME=VALUE. NULL without memory. */
char **tenon_environment_with(tenon_arena *arena, const char *format, ...) TENON_PRINTF(2, 3);

#endif
