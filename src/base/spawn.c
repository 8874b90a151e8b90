#include "base/spawn.h"

#include <spawn.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

/* macOS has no pipe2, so a pipe that another thread is opening lacks close-on-exec for a moment. */
#ifdef __APPLE__
enum { ONLY_NAMED_DESCRIPTORS = POSIX_SPAWN_CLOEXEC_DEFAULT };
#else
enum { ONLY_NAMED_DESCRIPTORS = 0 };
#endif

static int spawn_with(pid_t *pid, const tenon_launch *launch,
                      const posix_spawn_file_actions_t *actions) {
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    error = posix_spawnattr_setflags(
        &attributes, ONLY_NAMED_DESCRIPTORS | (launch->leads_group ? POSIX_SPAWN_SETPGROUP : 0));
    if (!error)
        error = posix_spawnp(pid, launch->program, actions, &attributes, launch->argv,
                             launch->environment ? launch->environment : environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int tenon_spawn(pid_t *pid, const tenon_launch *launch) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO && !error; fd++)
        error = posix_spawn_file_actions_adddup2(&actions, launch->streams[fd], fd);
    if (!error)
        error = spawn_with(pid, launch, &actions);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

char **tenon_environment_with(tenon_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_string variable = tenon_arena_vformat(arena, format, values);
    va_end(values);

    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = tenon_arena_alloc(arena, count + 2, sizeof *variables);
    if (!variables || !variable.size)
        return NULL;
    variables[0] = (char *)variable.data;
    for (size_t i = 0; i < count; i++)
        variables[i + 1] = environ[i];
    return variables;
}
