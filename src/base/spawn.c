#include "base/spawn.h"

#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

int tenon_spawn(pid_t *pid, const char *program, char *const *argv, char *const *environment,
                const int streams[3]) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO && !error; fd++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    if (!error)
        error = posix_spawnp(pid, program, &actions, NULL, argv, environment);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* macOS has no pipe2, so there a new pipe lacks close-on-exec for a moment. */
int tenon_spawn_apart(posix_spawnattr_t *attributes, posix_spawn_file_actions_t *actions) {
#ifdef __APPLE__
    short flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_CLOEXEC_DEFAULT;
    int error = posix_spawn_file_actions_addinherit_np(actions, STDERR_FILENO);
    return error ? error : posix_spawnattr_setflags(attributes, flags);
#else
    (void)actions;
    return posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP);
#endif
}

char **tenon_environment(void) {
    return environ;
}
