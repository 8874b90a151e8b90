#include "base/system.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

bool tenon_system_own_program(char *path, size_t size) {
#ifdef __linux__
    return (size_t)snprintf(path, size, "/proc/self/exe") < size;
#else
    return uv_exepath(path, &size) == 0;
#endif
}

/* These two only make things faster, so a refusal is no loss. */

void tenon_system_keep_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

void tenon_system_widen_pipe(int fd) {
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
    (void)fd;
#endif
}
