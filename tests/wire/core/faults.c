#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <unistd.h>
#endif

#include "server.h"

TENON_ENUM(fault,
    value(NONE, "none"), value(SEGFAULT, "segfault"), value(ABORT, "abort"), value(EXIT, "exit"),
    value(PRINT, "print"), value(READ_STDIN, "read_stdin"), value(HANG, "hang"),
    value(FORK_AND_HANG, "fork_and_hang"), value(FORK_AND_ABORT, "fork_and_abort"),
    value(FORK_AND_RETURN, "fork_and_return"), value(FLOOD, "flood"), value(WARN, "warn"),
    value(BAD_BYTES, "bad_bytes"), value(WAIT_ON_PIPE, "wait_on_pipe"), value(REFUSE, "refuse"),
    value(TIME_LEFT, "time_left"), value(FOLDERS, "folders"), value(STARVE, "starve"),
    value(CLAIM_CANCELLED, "claim_cancelled"));
TENON_STRUCT(fault_args, required(how, enum(fault), "What to do"));

static _Noreturn void hang(void) {
    for (;;)
        uv_sleep(1000);
}

#ifdef _WIN32
static _Noreturn void die_of(int number) {
    if (number == SIGSEGV)
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    abort();
}

static void leave_a_child(tenon_call *call) {
    char own[TENON_PATH_MAX], line[] = "helper hang";
    PROCESS_INFORMATION child = {0};
    uv_exepath(own, &(size_t){sizeof own});
    CreateProcessA(tenon_format(call, "%s\\..\\..\\..\\helper.exe", own), line, NULL, NULL, false,
                   DETACHED_PROCESS, NULL, NULL, &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)},
                   &child);
    tenon_progress(call, 1, 0, tenon_format(call, "%d %lu", uv_os_getpid(), child.dwProcessId));
}

static tenon_result wait_on_pipe(tenon_call *call) {
    tenon_progress(call, 1, 0, "waiting");
    if (!tenon_sleep(call, 3600) && tenon_should_stop(call))
        tenon_warn(call, "woke to stop");
    return tenon_stopped(call);
}

static bool forbid_memory(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = 1 << 20};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits,
                                   sizeof limits) &&
           AssignProcessToJobObject(job, GetCurrentProcess());
}
#else
static _Noreturn void die_of(int number) {
    signal(number, SIG_DFL); /* or a sanitizer would catch it */
    raise(number);
    _exit(EXIT_FAILURE);
}

/* Tells the test, as progress, which processes to look for. */
static void leave_a_child(tenon_call *call) {
    pid_t child = fork();
    if (child == 0)
        hang();
    tenon_progress(call, 1, 0, tenon_format(call, "%d %d", (int)getpid(), (int)child));
}

static tenon_result wait_on_pipe(tenon_call *call) {
    int ends[2];
    if (pipe(ends) < 0)
        return tenon_fail(call, "no pipe.");
    struct pollfd readable = {.fd = ends[0], .events = POLLIN};
    struct pollfd writable = {.fd = ends[1], .events = POLLOUT};
    bool as_expected = tenon_wait(call, &writable, 1, 3600) == TENON_WAKE_READY &&
                       tenon_wait(call, &readable, 1, 0.001) == TENON_WAKE_ELAPSED;
    tenon_progress(call, 1, 0, as_expected ? "waiting" : "wrong");
    if (tenon_wait(call, &readable, 1, 3600) == TENON_WAKE_STOP && tenon_should_stop(call))
        tenon_warn(call, "woke to stop");
    close(ends[0]);
    close(ends[1]);
    return tenon_stopped(call);
}

static bool forbid_memory(void) {
    return setrlimit(RLIMIT_AS, &(struct rlimit){0}) == 0;
}
#endif

static tenon_result list_folders(tenon_call *call) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_folders_list(tenon_call_folders(call), "\n", text);
    return tenon_text_of(call, tenon_buffer_string(text));
}

/* Leaves its process no memory for passing on a large report, or a large result. */
static tenon_result starve(tenon_call *call) {
    enum { LARGE = 8 << 20 };
    char *text = tenon_alloc(call, LARGE + 1, 1);
    if (!text || !forbid_memory())
        return tenon_fail(call, "it could not starve.");
    tenon_progress(call, 1, 0, memset(text, 'x', LARGE));
    tenon_progress(call, 2, 0, "still here");
    return tenon_text_of(call, (tenon_string){text, LARGE});
}

static tenon_result misbehave(tenon_call *call, const struct fault_args *args) {
    enum { MANY = 100000 };
    switch (args->how) {
    case NONE: break;
    case SEGFAULT: die_of(SIGSEGV);
    case ABORT: die_of(SIGABRT);
    case EXIT: exit(3);
    case PRINT: printf("stray words\n"); break;
    case READ_STDIN: return tenon_text(call, "%d", getchar());
    case HANG: tenon_progress(call, 1, 0, "hanging"); hang();
    case FORK_AND_HANG: leave_a_child(call); hang();
    case FORK_AND_ABORT: leave_a_child(call); die_of(SIGABRT);
    case FORK_AND_RETURN: leave_a_child(call); break;
    case FLOOD:
        for (int i = 0; i < MANY; i++)
            tenon_progress(call, i - i % 2, MANY, NULL);
        break;
    case WARN:
        for (int i = 0; i < MANY / 10; i++)
            tenon_warn(call, "a warning that helps to fill any pipe");
        break;
    case BAD_BYTES: return tenon_text(call, "a\xff");
    case WAIT_ON_PIPE: return wait_on_pipe(call);
    case REFUSE: return tenon_refuse(call, "ask for something else.");
    case TIME_LEFT: return tenon_text(call, "%f", tenon_seconds_left(call));
    case FOLDERS: return list_folders(call);
    case STARVE: return starve(call);
    case CLAIM_CANCELLED: return tenon_done_as(TENON_CANCELLED);
    }
    return tenon_text(call, "fine");
}

#define MISBEHAVING_TOOL(name, ...)                                                                \
    static tenon_result name(tenon_call *call, const struct fault_args *args) {                    \
        return misbehave(call, args);                                                              \
    }                                                                                              \
    TENON_TOOL(name, (writes, takes(fault_args)), "Misbehaves as it is told to.", __VA_ARGS__)

MISBEHAVING_TOOL(on_loop, .run = TENON_INLINE);
MISBEHAVING_TOOL(on_worker, .run = TENON_WORKER);
MISBEHAVING_TOOL(apart, .run = TENON_ISOLATED);
MISBEHAVING_TOOL(hasty, .timeout = 0.05);

TENON_TOOLSET(faults, (stateless, independent, needs_folders), "Handlers that misbehave",
    tool(on_loop), tool(on_worker), tool(apart), tool(hasty));
