/* posix_spawn does not copy the server's memory as fork would, and never falls back on a shell. */
#include "launch.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>

/* Descriptors that the server inherited may lack close-on-exec. */
static int close_the_rest(posix_spawn_file_actions_t *actions, short *flags) {
#ifdef POSIX_SPAWN_CLOEXEC_DEFAULT
    (void)actions;
    *flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
    return 0;
#else
    (void)flags;
    return posix_spawn_file_actions_addclosefrom_np(actions, 3);
#endif
}

static int arrange(posix_spawn_file_actions_t *actions, posix_spawnattr_t *attributes, int folder,
                   const int streams[3]) {
    short flags = POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
    int error = posix_spawn_file_actions_addfchdir_np(actions, folder);
    for (int i = 0; i < 3 && !error; i++)
        error = posix_spawn_file_actions_adddup2(actions, streams[i], i);
    if (!error)
        error = close_the_rest(actions, &flags);

    /* These fail only on values that mean nothing. */
    sigset_t all, none;
    memset(&all, 0xFF, sizeof all); /* sigfillset omits two that glibc would leave ignored */
    sigemptyset(&none);
    posix_spawnattr_setsigdefault(attributes, &all);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setflags(attributes, flags);
    return error;
}

int process_launch(const process_command *command, const int streams[3], pid_t *child) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;

    posix_spawnattr_t attributes;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        error = arrange(&actions, &attributes, command->folder, streams);
        if (!error)
            error = posix_spawn(child, command->path, &actions, &attributes,
                                (char *const *)command->words, (char *const *)command->environment);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}
