#include "exit_watch.h"

#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

int process_exit_watch(pid_t child) {
#ifdef SYS_pidfd_open
    return (int)syscall(SYS_pidfd_open, child, 0);
#else
    (void)child;
    return -1;
#endif
}
