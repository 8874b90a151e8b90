/* launch.h - starting a program with nothing of the server's but what it is handed. */
#ifndef TENON_PROCESS_LAUNCH_H
#define TENON_PROCESS_LAUNCH_H

#include <sys/types.h>

typedef struct process_command {
    const char *path;
    const char *const *words, *const *environment; /* each ends with NULL */
    int folder;
} process_command;

/* The child has `streams` as its only three descriptors, and default signals. It leads a session,
 * and so a process group, with no terminal to ask for a password on. Returns 0 or an errno. */
int process_launch(const process_command *command, const int streams[3], pid_t *child);

#endif
