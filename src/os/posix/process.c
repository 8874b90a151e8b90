/* process.c - a child process, from its start until nothing is left of its group. */
#include "os/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif
#ifdef __APPLE__
#include <libproc.h>
#endif

#include "os/posix/spawn.h"

enum { EXIT = 3, WATCHED = 4 }; /* after the three streams */
enum { CHUNK = 64 << 10, MAX_PIPE = 1 << 20 };

struct tenon_process {
    pid_t pid;
    tenon_process_options options; /* its `input` is what is still to be written */
    tenon_process_status status;
    struct pollfd watched[WATCHED]; /* the parent's ends; -1 once closed */
    int child_stdin;                /* kept open here too, so that writing never raises SIGPIPE */
    bool has_had_enough, is_stopped;
    double started;
};

/* A descriptor that is readable once the child has exited, or -1 where the system has none. */
static int watch_exit(pid_t pid) {
#ifdef SYS_pidfd_open
    return (int)syscall(SYS_pidfd_open, pid, 0);
#else
    (void)pid;
    return -1;
#endif
}

static bool is_pipe(tenon_redirect redirect) {
    return redirect.kind == TENON_REDIRECT_PIPE || redirect.kind == TENON_REDIRECT_CHANNEL;
}

static int open_stream(tenon_redirect redirect, int stream, int *parent_end, int *child_end) {
    if (!is_pipe(redirect)) {
        *child_end = redirect.kind == TENON_REDIRECT_FILE ? redirect.file : stream;
        return 0;
    }
    int ends[2], parent = stream == TENON_STDIN;
    int first = parent ? 0 : UV_NONBLOCK_PIPE, second = parent ? UV_NONBLOCK_PIPE : 0;
    int error = redirect.kind == TENON_REDIRECT_CHANNEL
                    ? uv_socketpair(SOCK_STREAM, 0, ends, first, second)
                    : uv_pipe(ends, first, second);
    if (error)
        return -error;
    *parent_end = ends[parent];
    *child_end = ends[!parent];
    return 0;
}

static void feed(tenon_process *process) {
    struct pollfd *pipe = &process->watched[TENON_STDIN];
    tenon_string *input = &process->options.input;
    ssize_t size = input->size ? write(pipe->fd, input->data, input->size) : 0;
    if (size > 0)
        *input = (tenon_string){input->data + size, input->size - (size_t)size};
    bool is_channel = process->options.streams[TENON_STDIN].kind == TENON_REDIRECT_CHANNEL;
    pipe->events = (short)((input->size ? POLLOUT : 0) | (is_channel ? POLLIN : 0));
    if (!pipe->events)
        tenon_file_close(&pipe->fd);
}

int tenon_process_fork(const tenon_process_options *options, void (*run)(void *context),
                       tenon_process **result) {
    tenon_process *process = malloc(sizeof *process);
    *result = NULL;
    if (!process)
        return ENOMEM;
    *process = (tenon_process){.options = *options, .child_stdin = -1, .started = tenon_clock()};
    tenon_spawn_plan plan = {options, {-1, -1, -1}, {-1, -1, -1}, run};
    int error = 0;
    for (int i = 0; i < EXIT && !error; i++)
        error = open_stream(options->streams[i], i, &plan.parent_ends[i], &plan.streams[i]);
    if (!error)
        error = tenon_spawn_child(&plan, &process->pid);

    for (int i = 0; i < EXIT; i++) {
        process->watched[i] = (struct pollfd){plan.parent_ends[i], POLLIN, 0};
        if (is_pipe(options->streams[i]) && i == TENON_STDIN)
            process->child_stdin = plan.streams[i];
        else if (is_pipe(options->streams[i]))
            tenon_file_close(&plan.streams[i]);
    }
    process->watched[EXIT] = (struct pollfd){error ? -1 : watch_exit(process->pid), POLLIN, 0};
    if (error) {
        process->is_stopped = true;
        tenon_process_free(process);
        return error;
    }
    if (process->child_stdin >= 0)
        feed(process);
    *result = process;
    return 0;
}

int tenon_process_start(const tenon_process_options *options, tenon_process **process) {
    return tenon_process_fork(options, NULL, process);
}

/* Returns whether there was anything. */
static bool collect(tenon_process *process, int stream) {
    struct pollfd *pipe = &process->watched[stream];
    if (pipe->fd < 0 || !(pipe->events & POLLIN))
        return false;
    char chunk[CHUNK];
    ssize_t size = read(pipe->fd, chunk, sizeof chunk);
    const tenon_process_options *options = &process->options;
    if (size > 0 && options->receive &&
        !options->receive(options->context, stream, (tenon_string){chunk, (size_t)size}))
        process->has_had_enough = true;
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        tenon_file_close(&pipe->fd);
    return size > 0;
}

/* Another process may still be writing, so this takes only what a pipe can hold. */
static void collect_the_rest(tenon_process *process) {
    for (int stream = 0; stream < EXIT; stream++)
        for (int chunks = 0; chunks < MAX_PIPE / CHUNK && collect(process, stream);)
            chunks++;
}

static void name_signal(tenon_process_status *status) {
#define NAMED(signal) [signal] = #signal
    static const char *const names[] = {
        NAMED(SIGABRT), NAMED(SIGALRM), NAMED(SIGBUS),    NAMED(SIGFPE),  NAMED(SIGHUP),
        NAMED(SIGILL),  NAMED(SIGINT),  NAMED(SIGKILL),   NAMED(SIGPIPE), NAMED(SIGPROF),
        NAMED(SIGQUIT), NAMED(SIGSEGV), NAMED(SIGSYS),    NAMED(SIGTERM), NAMED(SIGTRAP),
        NAMED(SIGUSR1), NAMED(SIGUSR2), NAMED(SIGVTALRM), NAMED(SIGXCPU), NAMED(SIGXFSZ),
    };
    if ((size_t)status->signal < TENON_COUNT(names) && names[status->signal])
        snprintf(status->signal_name, sizeof status->signal_name, "%s", names[status->signal]);
    else
        snprintf(status->signal_name, sizeof status->signal_name, "SIG%d", status->signal);
}

/* waitpid fails if the application has reaped the child itself. Its code is then unknown. */
static void reap(tenon_process *process, int flags) {
    if (process->status.has_ended)
        return;
    int status = 0;
    pid_t found;
    do
        found = waitpid(process->pid, &status, flags);
    while (found < 0 && errno == EINTR);
    if (!found)
        return;
    process->status.has_ended = true;
    process->status.code = found > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    process->status.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (process->status.signal)
        name_signal(&process->status);
    tenon_file_close(&process->watched[EXIT].fd);
}

/* Waits once, until `deadline` at most, and acts on what there is. */
static int attend(tenon_process *process, tenon_call *call, double deadline) {
    /* Without a watch, what ends soon is noticed soon, and what lasts costs little. */
    struct pollfd *watched = process->watched;
    double now = tenon_clock(), pause = 0.001 + (now - process->started) / 4;
    pause = watched[EXIT].fd >= 0 ? 60 : pause < 0.02 ? pause : 0.02;
    if (pause > deadline - now)
        pause = deadline > now ? deadline - now : 0;

    for (int i = 0; i < WATCHED; i++)
        watched[i].revents = 0;
    if (call ? tenon_wait(call, watched, WATCHED, pause) == TENON_WAKE_FAILED
             : poll(watched, WATCHED, (int)(pause * 1000 + 0.999)) < 0 && errno != EINTR)
        return errno;
    if (call && tenon_should_stop(call))
        return ECANCELED;

    if (watched[TENON_STDIN].revents & POLLOUT)
        feed(process);
    for (int stream = 0; stream < EXIT; stream++)
        if (watched[stream].revents & ~POLLOUT)
            collect(process, stream);
    if (watched[EXIT].revents || watched[EXIT].fd < 0)
        reap(process, WNOHANG);
    return 0;
}

int tenon_process_wait(tenon_process *process, tenon_call *call, double seconds) {
    double deadline = tenon_clock() + seconds;
    process->has_had_enough = false;
    while (!process->status.has_ended) {
        int error = attend(process, call, deadline);
        if (error || process->has_had_enough)
            return error;
        if (!process->status.has_ended && tenon_clock() >= deadline)
            return ETIMEDOUT;
    }
    collect_the_rest(process);
    return 0;
}

/* Returns whether anything was left to get it. A group's number is not given out again while it
 * has a member, nor a child's until it is reaped. */
static bool send_signal(const tenon_process *process, int number) {
    if (process->options.own_group)
        return kill(-process->pid, number) == 0 || !process->status.has_ended;
    return !process->status.has_ended && kill(process->pid, number) == 0;
}

void tenon_process_stop(tenon_process *process, double grace) {
    if (process->is_stopped)
        return;
    process->is_stopped = true;
    bool is_left = send_signal(process, grace > 0 ? SIGTERM : 0);
    if (is_left && grace > 0)
        send_signal(process, SIGCONT); /* a suspended process acts on no other signal */

    /* Output is still collected, since a process may not be able to exit until it is. */
    for (double deadline = tenon_clock() + grace; is_left && tenon_clock() < deadline;) {
        attend(process, NULL, deadline); /* if it fails, the kill comes all the same */
        is_left = send_signal(process, 0);
    }
    if (is_left)
        send_signal(process, SIGKILL);
    reap(process, 0);
    collect_the_rest(process);
}

size_t tenon_process_resident_size(const tenon_process *process) {
#ifdef __APPLE__
    struct rusage_info_v0 usage;
    bool known = proc_pid_rusage(process->pid, RUSAGE_INFO_V0, (rusage_info_t *)&usage) == 0;
    return known ? usage.ri_phys_footprint : 0;
#else
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process->pid);
    tenon_buffer sizes = {0}; /* in pages: the whole, what is resident, and others */
    const char *second =
        tenon_path_read(path, 256, &sizes) ? NULL : strchr(tenon_buffer_string(&sizes).data, ' ');
    size_t pages = second ? strtoul(second, NULL, 10) : 0;
    tenon_buffer_free(&sizes);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
#endif
}

void tenon_process_decode(tenon_buffer *out, tenon_string printed) {
    tenon_buffer_append(out, printed.data, printed.size);
}

const tenon_process_status *tenon_process_get_status(const tenon_process *process) {
    return &process->status;
}

void tenon_process_free(tenon_process *process) {
    if (!process)
        return;
    process->options.receive = NULL;
    tenon_process_stop(process, 0);
    for (int i = 0; i < WATCHED; i++)
        tenon_file_close(&process->watched[i].fd);
    tenon_file_close(&process->child_stdin);
    free(process);
}
