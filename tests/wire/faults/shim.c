/* shim.c - preloaded into a program, makes one kind of call to glibc fail from a chosen step on.
 *
 * FAULT_PLAN names a file that holds a `struct plan`. It is mapped, so the steps are counted across
 * threads, isolated calls and reloads. Only programs whose path begins with FAULT_PROGRAM take
 * part.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum kind { MEMORY, DESCRIPTORS, THREADS, SHORT, INTERRUPTED };
enum { MOST_DESCRIPTORS = 128 };

static struct plan {
    int64_t kind, first, last; /* the steps that fail, counted from 1 */
    _Atomic int64_t steps;
    _Atomic int64_t process;     /* the one that the test started */
    int64_t blocks, descriptors; /* what that one still held at its exit */
} * plan;

static _Atomic int64_t blocks;

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void libc_free(void *block) __asm__("__libc_free");
void libc_free_its_own(void) __asm__("__libc_freeres");

__attribute__((constructor)) static void begin(void) {
    const char *path = getenv("FAULT_PLAN"), *program = getenv("FAULT_PROGRAM");
    char self[4096] = "";
    if (!path || !program || readlink("/proc/self/exe", self, sizeof self - 1) < 0 ||
        strncmp(self, program, strlen(program)) != 0)
        return;
    int fd = open(path, O_RDWR);
    struct plan *mapped = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED)
        abort();
    close(fd);
    atomic_compare_exchange_strong(&mapped->process, &(int64_t){0}, getpid());
    plan = mapped;
}

__attribute__((destructor)) static void end(void) {
    struct plan *ended = plan;
    plan = NULL;
    if (!ended || ended->process != getpid())
        return;
    libc_free_its_own();
    ended->blocks = blocks;
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        ended->descriptors += fcntl(fd, F_GETFD) >= 0;
}

/* gcov survives no failure while it saves its counts, and begins that by reading this variable. */
static _Thread_local bool is_saving_counts;

char *getenv(const char *name) {
    is_saving_counts |= strcmp(name, "GCOV_PREFIX_STRIP") == 0;
    return secure_getenv(name);
}

static bool fails(enum kind kind, int error) {
    if (!plan || is_saving_counts || plan->kind != kind)
        return false;
    int64_t step = ++plan->steps;
    if (step < plan->first || step > plan->last)
        return false;
    errno = error;
    return true;
}

static void *counted(void *block) {
    blocks += block != NULL;
    return block;
}

void *malloc(size_t size) {
    return fails(MEMORY, ENOMEM) ? NULL : counted(libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return fails(MEMORY, ENOMEM) ? NULL : counted(libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    if (!block)
        return malloc(size);
    blocks -= !size;
    return size && fails(MEMORY, ENOMEM) ? NULL : libc_realloc(block, size);
}

void free(void *block) {
    blocks -= block != NULL;
    libc_free(block);
}

/* A signal can only interrupt a call that may wait, and a retry gets through. */
static bool is_interrupted(long fd) {
    static _Thread_local bool was;
    struct stat status;
    if (!plan || plan->kind != INTERRUPTED || fstat((int)fd, &status) < 0 ||
        (!S_ISREG(status.st_mode) && fcntl((int)fd, F_GETFL) & O_NONBLOCK))
        return false;
    was = !was && fails(INTERRUPTED, EINTR);
    return was;
}

/* An event counter moves whole, so nothing as small is cut. */
static long cut(long size) {
    return size > (long)sizeof(uint64_t) && fails(SHORT, errno) ? (size < 64 ? size / 2 : 31)
                                                                : size;
}

/* On Linux the arguments of all these functions travel as six words, variadic or not. */
typedef long function(long a, long b, long c, long d, long e, long f);

#define WRAP(name, refused, refusal, third)                                                        \
    function wrap_##name __asm__(#name);                                                           \
    long wrap_##name(long a, long b, long c, long d, long e, long f) {                             \
        static _Atomic(function *) next;                                                           \
        if (!next)                                                                                 \
            next = (function *)(uintptr_t)dlsym(RTLD_NEXT, #name);                                 \
        return (refused) ? (refusal) : next(a, b, third, d, e, f);                                 \
    }

/* What glibc opens for itself passes no wrapper, so these run under a real limit. */
static long starved(function *next, long a, long b) {
    struct rlimit found;
    getrlimit(RLIMIT_NOFILE, &found);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){STDERR_FILENO + 1, found.rlim_max});
    errno = 0;
    long result = next(a, b, 0, 0, 0, 0);
    setrlimit(RLIMIT_NOFILE, &found);
    return result;
}

#define OPENS_WITHIN(name) WRAP(name, fails(DESCRIPTORS, EMFILE), starved(next, a, b), c)
#define OPENS_IF(name, condition) WRAP(name, (condition) && fails(DESCRIPTORS, EMFILE), -1, c)
#define OPENS(name) OPENS_IF(name, true)
#define OPENS_STREAM(name) WRAP(name, fails(DESCRIPTORS, EMFILE), 0, c)
#define STARTS(name, refusal) WRAP(name, fails(THREADS, EAGAIN), refusal, c)
#define MOVES(name) WRAP(name, is_interrupted(a), -1, cut(c))

OPENS(open)
OPENS(open64)
OPENS(__open64_2)
OPENS(openat)
OPENS(openat64)
OPENS(__openat64_2)
OPENS(mkstemp64)
OPENS(mkostemp64)
OPENS(dup)
OPENS(pipe)
OPENS(pipe2)
OPENS(socket)
OPENS(socketpair)
OPENS(eventfd)
OPENS(epoll_create1)
OPENS_IF(fcntl64, (int)b == F_DUPFD || (int)b == F_DUPFD_CLOEXEC)
OPENS_IF(syscall, a == SYS_openat2 || a == SYS_pidfd_open)
OPENS_WITHIN(dlopen)
OPENS_WITHIN(tzset)
OPENS_STREAM(fopen)
OPENS_STREAM(fopen64)
OPENS_STREAM(opendir)
OPENS_STREAM(tmpfile64)

STARTS(pthread_create, EAGAIN)
STARTS(posix_spawn, EAGAIN)
STARTS(posix_spawnp, EAGAIN)
STARTS(fork, -1)

MOVES(read)
MOVES(__read_chk)
MOVES(pread64)
MOVES(__pread64_chk)
MOVES(recv)
MOVES(write)
MOVES(pwrite64)
MOVES(send)
