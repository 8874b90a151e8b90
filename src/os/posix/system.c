#include "os/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>
#else
#include <mach-o/dyld.h>
#endif

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

// NOLINTNEXTLINE(readability-non-const-parameter): Windows changes it
char **tenon_system_arguments(int *count, char **given) {
    (void)count;
    return given;
}

const bool tenon_system_can_become = true;

bool tenon_system_own_program(char *path, size_t size) {
#ifdef __linux__
    return (size_t)snprintf(path, size, "/proc/self/exe") < size;
#else
    return uv_exepath(path, &size) == 0;
#endif
}

/* dladdr knows no address of a program that is linked statically. */
bool tenon_system_is_in_program(const void *object) {
#ifdef __linux__
    const void *header = (const void *)getauxval(AT_PHDR); // NOLINT(performance-no-int-to-ptr)
#else
    const void *header = _dyld_get_image_header(0);
#endif
    Dl_info holder, program;
    return !dladdr(object, &holder) || !dladdr(header, &program) ||
           holder.dli_fbase == program.dli_fbase;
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

/* The environment is copied, since a handler that would not stop may still be reading it. */
int tenon_system_become(const char *const *arguments, const char *variable, tenon_file file) {
    char setting[128];
    snprintf(setting, sizeof setting, "%s=%d", variable, file);
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = (char **)calloc(count + 2, sizeof *variables);
    if (!variables)
        return ENOMEM;
    variables[0] = setting;
    for (size_t i = 0; i < count; i++)
        variables[i + 1] = environ[i];
    if (fcntl(file, F_SETFD, 0) == 0)
        execve(arguments[0], (char *const *)arguments, variables);
    int error = errno;
    free((void *)variables);
    return error;
}

tenon_file tenon_system_claim_file(const char *variable) {
    const char *number = getenv(variable);
    int fd = number ? (int)strtol(number, NULL, 10) : -1;
    unsetenv(variable);
    return fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 ? fd : TENON_NO_FILE;
}

bool tenon_system_start_worker(uv_thread_t *thread, size_t stack, uv_thread_cb run,
                               void *argument) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < TENON_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, stack};
    bool started = uv_thread_create_ex(thread, &options, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* macOS allows 256, too few for a full pool of isolated calls. More than this could break a child
 * that uses select. If it is refused, the calls that lack a descriptor say so. */
void tenon_system_allow_enough_files(void) {
    enum { ENOUGH = 1024 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur >= ENOUGH)
        return;
    limit.rlim_cur = limit.rlim_max < ENOUGH ? limit.rlim_max : ENOUGH;
    setrlimit(RLIMIT_NOFILE, &limit);
}

void tenon_system_give_back_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* This only makes things faster, so a refusal is no loss. */
void tenon_system_keep_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_MXFAST, 0); /* a large tree is quicker freed at once than through the fast bins */
#endif
}
