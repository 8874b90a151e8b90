#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <tenon/tenon.h>
#include <unistd.h>
#include <uv.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <link.h>
#include <sys/xattr.h>
#endif

bool tenon_system_own_program(char *path, size_t size) {
#ifdef __linux__
    return (size_t)snprintf(path, size, "/proc/self/exe") < size;
#else
    return uv_exepath(path, &size) == 0;
#endif
}

/* Linkers put the table of sections last. macOS itself refuses a file that lacks its end. */
bool tenon_system_program_is_cut_short(const char *path) {
#ifdef __linux__
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    ElfW(Ehdr) header;
    struct stat status;
    bool cut =
        read(fd, &header, sizeof header) == sizeof header && fstat(fd, &status) == 0 &&
        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
        header.e_shoff + (size_t)header.e_shnum * header.e_shentsize > (size_t)status.st_size;
    close(fd);
    return cut;
#else
    (void)path;
    return false;
#endif
}

bool tenon_system_has_acl(const char *path) {
#ifdef __linux__
    return getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
#else
    (void)path;
    return false;
#endif
}

const char *tenon_system_settings_folder(const char **variable) {
#ifdef __APPLE__
    *variable = NULL;
    return "~/Library/Application Support";
#else
    *variable = "XDG_CONFIG_HOME";
    return "~/.config";
#endif
}

void tenon_system_give_back_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* These two only make things faster, so a refusal is no loss. */

void tenon_system_keep_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_MXFAST, 0); /* a large tree is quicker freed at once than through the fast bins */
#endif
}

void tenon_system_widen_pipe(int fd) {
#ifdef F_SETPIPE_SZ
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
    (void)fd;
#endif
}
