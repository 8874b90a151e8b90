/* exit_watch.h - waiting for a child in poll, without a handler for SIGCHLD. */
#ifndef TENON_PROCESS_EXIT_WATCH_H
#define TENON_PROCESS_EXIT_WATCH_H

#include <sys/types.h>

/* A close-on-exec descriptor that is readable once the child has exited. -1 where the system has
 * none to give: the caller must then look from time to time. */
int process_exit_watch(pid_t child);

#endif
