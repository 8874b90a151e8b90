/* spawn.h - starting another program, with no shell and no loop. */
#ifndef TENON_SPAWN_H
#define TENON_SPAWN_H

#include <spawn.h>
#include <sys/types.h>

/* Returns an errno, or 0. A `program` with no slash is looked for on PATH. `streams` become its
 * descriptors 0, 1 and 2. */
int tenon_spawn(pid_t *pid, const char *program, char *const *argv, char *const *environment,
                const int streams[3]);

/* Has a program lead a group of its own, and get no descriptor that another thread is just opening.
 * Of the standard streams it keeps stderr; the caller sets the others. Returns an errno, or 0. */
int tenon_spawn_apart(posix_spawnattr_t *attributes, posix_spawn_file_actions_t *actions);

/* The environment of this process. */
char **tenon_environment(void);

#endif
