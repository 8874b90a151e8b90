/* beneath.c - opening a folder while the kernel follows no symlink. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/openat2.h>
#include <sys/syscall.h>
#endif

/* Passing through a folder needs no right to list it. */
#if defined(O_PATH)
#define PASS_THROUGH (O_PATH | O_DIRECTORY | O_CLOEXEC)
#elif defined(O_SEARCH)
#define PASS_THROUGH (O_SEARCH | O_DIRECTORY | O_CLOEXEC)
#else
#define PASS_THROUGH (O_RDONLY | O_DIRECTORY | O_CLOEXEC)
#endif

static int open_by_components(int from, const char *path) {
    int folder = openat(from, *path == '/' ? "/" : ".", PASS_THROUGH);
    for (path += *path == '/'; folder >= 0 && *path; path += *path == '/') {
        char name[TENON_PATH_MAX];
        size_t size = strcspn(path, "/");
        memcpy(name, path, size);
        name[size] = '\0';
        path += size;

        int inner = openat(folder, name, PASS_THROUGH | O_NOFOLLOW), cause = errno;
        close(folder);
        folder = inner;
        errno = cause;
    }
    return folder;
}

int tenon_open_beneath(int from, const char *path) {
#ifdef __linux__
    static atomic_bool unavailable;
    if (!unavailable) {
        struct open_how how = {
            .flags = PASS_THROUGH,
            .resolve = RESOLVE_NO_SYMLINKS | (*path == '/' ? 0 : RESOLVE_BENEATH),
        };
        int folder = (int)syscall(SYS_openat2, from, path, &how, sizeof how);
        /* An old kernel says ENOSYS, and a container's filter may say EPERM. */
        if (folder >= 0 || (errno != ENOSYS && errno != EPERM))
            return folder;
        unavailable = true;
    }
#endif
    return open_by_components(from, path);
}
