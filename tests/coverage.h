/* coverage.h - put ahead of every source file by ./dev coverage.
 *
 * gcov saves its counts at exit and before an exec. These save them where the program ends in
 * another way.
 */
#ifndef TENON_TESTS_COVERAGE_H
#define TENON_TESTS_COVERAGE_H

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void __gcov_dump(void);

/* An isolated child is killed as soon as its result is read, so it gets a moment to exit first. */
static inline int kill_when_counted(pid_t target, int number) {
    if (abs(target) == getpid())
        __gcov_dump();
    for (int waits = 0; waits < 100; waits++) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)abs(target), &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid)
            break;
        poll(NULL, 0, 5);
    }
    return kill(target, number);
}

#define kill(...) (strstr(__FILE__, "src/run/") ? kill_when_counted : kill)(__VA_ARGS__)
#define raise(number) (__gcov_dump(), raise(number))
#define _exit(status) (__gcov_dump(), _exit(status))

#endif
