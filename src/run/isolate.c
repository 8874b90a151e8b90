/* isolate.c - the parent's side of an isolated call. */
#include "run/isolate.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/spawn.h"
#include "base/system.h"
#include "tool/result.h"
#include "json/write.h"

enum { READ_SIZE = 64 << 10, MOST_PRINTED = 256 };

/* Something that the child forked may keep the socket open after the child's death. */
static const double LOOK_FOR_DEATH_SECONDS = 0.1;

struct child {
    tenon_call *call;
    pid_t pid;
    int channel, output; /* the parent's ends; output is -1 after its end of file */
    tenon_string unsent;
    tenon_buffer *heard, *printed;
    bool has_result;
    tenon_result result;
};

static tenon_string describe_call(tenon_call *call) {
    tenon_buffer *line = tenon_call_buffer(call);
    tenon_buffer_putc(line, '{');
    tenon_json_write_member(line, "tool", tenon_tool_key(call->tool));
    tenon_json_write_key(line, "deadline");
    tenon_buffer_number(line, tenon_call_deadline(call) < 1e18 ? tenon_call_deadline(call) : 1e18);
    tenon_buffer_puts(line, call->on_progress ? ",\"progress\":true,\"roots\":" : ",\"roots\":");
    tenon_json_write(line, call->roots, 0);
    tenon_json_write_key(line, "arguments");
    tenon_json_write(line, call->arguments, 0);
    tenon_buffer_puts(line, "}\n");
    return tenon_buffer_string(line);
}

/* These two return an errno, or 0. libuv's own spawn needs the loop, and forks, which is slow. */
static int spawn(struct child *child, int channel, int output) {
    tenon_call *call = child->call;
    char program[PATH_MAX];
    char **environment =
        tenon_environment_with(&call->arena, TENON_ISOLATED_VARIABLE "=%s", call->toolset->name);
    child->unsent = describe_call(call);
    if (tenon_arena_failed(&call->arena))
        return ENOMEM;
    if (!tenon_system_own_program(program, sizeof program))
        return ENOENT;
    return tenon_spawn(&child->pid, &(tenon_launch){.program = program,
                                                    .argv = call->argv,
                                                    .environment = environment,
                                                    .streams = {channel, output, STDERR_FILENO},
                                                    .leads_group = true});
}

static int fork_here(struct child *child, int channel, int output) {
    fflush(stdout); /* or the child would print it again */
    child->pid = fork();
    if (child->pid < 0)
        return errno;
    /* Both sides set the group, so that it exists whichever runs first. */
    setpgid(child->pid, child->pid);
    if (child->pid > 0)
        return 0;
    close(child->channel);
    if (dup2(channel, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0)
        _exit(127);
    tenon_isolated_continue(child->call);
}

static int start(struct child *child) {
    uv_os_sock_t sockets[2];
    uv_file pipe_ends[2];
    int error = -uv_socketpair(SOCK_STREAM, 0, sockets, UV_NONBLOCK_PIPE, 0);
    if (error)
        return error;
    child->channel = sockets[0];
    if (!(error = -uv_pipe(pipe_ends, UV_NONBLOCK_PIPE, 0))) {
        child->output = pipe_ends[0];
        error = (child->call->argv ? spawn : fork_here)(child, sockets[1], pipe_ends[1]);
        close(pipe_ends[1]);
    }
    close(sockets[1]);
    return error;
}

static void hear_line(struct child *child, tenon_string line) {
    tenon_call *call = child->call;
    if (line.data[0] != '{') {
        child->has_result = true;
        child->result = tenon_string_is(line, TENON_ISOLATED_NO_MEMORY)
                            ? tenon_no_memory(call)
                            : tenon_fail(call, "%.*s.", (int)line.size, line.data);
        return;
    }
    tenon_json_error error;
    json_t *message = tenon_json_parse(line, 0, &error);
    errno = 0; /* unpacking needs memory too */
    double done, total;
    const char *text = NULL;
    if (json_unpack(message, "{s:F, s:F, s?s}", "done", &done, "total", &total, "message", &text) ==
        0) {
        tenon_progress(call, done, total, text);
        json_decref(message);
        return;
    }
    child->has_result = true;
    if (!message || !tenon_json_take(call, message) ||
        !tenon_result_unpack(call, message, &child->result))
        child->result = tenon_fail(call, "its result could not be read: %s.%s",
                                   !message          ? error.message
                                   : errno == ENOMEM ? "out of memory"
                                                     : "it is malformed",
                                   tenon_caveat_for(call->tool));
}

/* Returns the count of bytes, 0 at the end of the channel, or -1 if there are none for now. */
static ssize_t hear(struct child *child) {
    tenon_buffer *heard = child->heard;
    char *fresh = tenon_buffer_reserve(heard, READ_SIZE);
    ssize_t size = fresh ? read(child->channel, fresh, READ_SIZE) : 0;
    if (size <= 0)
        return size < 0 && (errno == EAGAIN || errno == EINTR) ? -1 : 0;

    char *line = heard->data, *end = fresh + size, *newline;
    while (!child->has_result && (newline = memchr(fresh, '\n', (size_t)(end - fresh)))) {
        hear_line(child, (tenon_string){line, (size_t)(newline - line)});
        line = fresh = newline + 1;
    }
    heard->size = (size_t)(end - line);
    if (line != heard->data)
        memmove(heard->data, line, heard->size);
    if (heard->size > TENON_JSON_MAX_BYTES)
        hear_line(child, (tenon_string){heard->data, heard->size});
    return size;
}

static void note_printed(struct child *child) {
    char bytes[4096];
    ssize_t size = child->output < 0 ? -1 : read(child->output, bytes, sizeof bytes);
    if (size > 0 && child->printed->size < MOST_PRINTED)
        tenon_buffer_append(child->printed, bytes, (size_t)size);
    if (size == 0) {
        close(child->output);
        child->output = -1;
    }
}

static void send_some(struct child *child) {
    ssize_t size = write(child->channel, child->unsent.data, child->unsent.size);
    if (size >= 0)
        child->unsent =
            (tenon_string){child->unsent.data + size, child->unsent.size - (size_t)size};
    else if (errno != EAGAIN && errno != EINTR)
        child->unsent.size = 0; /* the child is dead, which the next read shows */
}

static bool has_died(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

/* Returns false if the call was stopped; otherwise there is a result, or the child is dead. */
static bool attend(struct child *child) {
    for (bool connected = true; !child->has_result;) {
        struct pollfd fds[] = {
            {connected ? child->channel : -1, POLLIN | (child->unsent.size ? POLLOUT : 0), 0},
            {child->output, POLLIN, 0}};
        /* Descriptors close a moment before the exit status can be had. */
        double patience = connected ? LOOK_FOR_DEATH_SECONDS : 0.001;
        enum tenon_wake wake = tenon_wait(child->call, fds, TENON_COUNT(fds), patience);
        if (wake == TENON_WAKE_STOP || wake == TENON_WAKE_FAILED || child->heard->failed)
            return false;
        if (fds[0].revents & POLLOUT)
            send_some(child);
        if (fds[0].revents & ~POLLOUT)
            connected = hear(child) != 0;
        if (fds[1].revents)
            note_printed(child);
        if (!fds[0].revents && has_died(child->pid)) {
            while (!child->has_result && hear(child) > 0)
                continue;
            break;
        }
    }
    return true;
}

static const char *signal_name(int number) {
    switch (number) {
    case SIGSEGV: return "SIGSEGV, a segmentation fault";
    case SIGABRT: return "SIGABRT: it aborted";
    case SIGBUS: return "SIGBUS, a bus error";
    case SIGFPE: return "SIGFPE, an arithmetic fault";
    case SIGILL: return "SIGILL, an illegal instruction";
    case SIGKILL: return "SIGKILL, perhaps for using too much memory";
    default: return NULL;
    }
}

static tenon_result explain_death(tenon_call *call, int status) {
    const char *caveat = tenon_caveat_for(call->tool);
    if (!WIFSIGNALED(status))
        return tenon_fail(call, "its process exited with status %d before it gave a result.%s",
                          WEXITSTATUS(status), caveat);
    const char *name = signal_name(WTERMSIG(status));
    return name ? tenon_fail(call, "its process crashed with %s.%s", name, caveat)
                : tenon_fail(call, "its process was ended by signal %d.%s", WTERMSIG(status),
                             caveat);
}

static tenon_result see_through(struct child *child) {
    tenon_call *call = child->call;
    bool ended = attend(child);
    int status = 0;
    /* The child is not yet reaped, so its number cannot have passed to another group. */
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    note_printed(child);

    if (!ended)
        return tenon_stopped(call);
    if (!child->has_result)
        return explain_death(call, status);
    if (child->printed->size)
        return tenon_fail(call, "it printed to stdout, where a tool must not write: '%s'",
                          tenon_excerpt(call, tenon_buffer_string(child->printed)));
    return child->result;
}

tenon_result tenon_isolate(tenon_call *call) {
    struct child child = {.call = call,
                          .channel = -1,
                          .output = -1,
                          .heard = tenon_call_buffer(call),
                          .printed = tenon_call_buffer(call)};
    int error = start(&child);
    tenon_result result =
        error ? tenon_fail(call, "its process could not be started: %s.", uv_strerror(-error))
              : see_through(&child);
    if (child.channel >= 0)
        close(child.channel);
    if (child.output >= 0)
        close(child.output);
    return tenon_call_settle(call, result);
}
