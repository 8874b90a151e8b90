/* system.c - what only Linux offers. Elsewhere the table says that it is missing. */
#include "client.h"

#ifdef __linux__

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pin_to_one_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    return sched_setaffinity(0, sizeof cores, &cores) == 0;
}

/* Not wait4's ru_maxrss, which also counts what the parent held when it spawned the child. */
double peak_memory_of(pid_t pid) {
    static const char key[] = "VmHWM:";
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", (int)pid);
    FILE *status = fopen(line, "r");
    if (!status)
        return bench_failed("cannot open %s", line);

    double kilobytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kilobytes = strtod(line + strlen(key), NULL);
    fclose(status);
    return kilobytes > 0 ? kilobytes * 1024 : bench_failed("it has exited");
}

#else

bool pin_to_one_core(void) {
    return false;
}

double peak_memory_of(pid_t pid) {
    (void)pid;
    return bench_failed("peak memory is read on Linux only");
}

#endif
