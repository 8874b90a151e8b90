/* beneath.c - opening a folder while the kernel follows no symlink. */
#include "os/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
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

const char tenon_path_separators[] = "/";

size_t tenon_path_root_size(const char *path) {
    return *path == '/';
}

const char *tenon_path_take_root(char *path, const char *way) {
    if (*way != '/')
        return way;
    memcpy(path, "/", 2);
    return way + 1;
}

const char *tenon_name_objection(const char *name) {
    (void)name;
    return NULL;
}

bool tenon_path_is_foreign(const char *path) {
    return tenon_ascii_is_letter(path[0]) && path[1] == ':' && (path[2] == '\\' || path[2] == '/');
}

bool tenon_path_starts_alike(const char *one, const char *other, size_t size) {
    return !strncmp(one, other, size);
}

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

static int open_beneath(int from, const char *path) {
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

int tenon_folder_open_beneath(tenon_file from, const char *path, tenon_file *folder) {
    *folder = open_beneath(from == TENON_NO_FILE ? AT_FDCWD : from, path);
    return *folder < 0 ? errno : 0;
}
