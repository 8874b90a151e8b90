#include "child.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "exit_watch.h"

/* In seconds: from SIGTERM to SIGKILL, from then to the call's deadline, between reports of
 * progress, and between looks for what poll cannot tell. */
static const double grace = 0.5, time_to_answer = 0.25, progress_step = 1;
static const double shortest_look = 0.001, longest_look = 0.02;

enum { INPUT, OUT, ERR, EXIT, WATCHED };
enum { CHUNK = 64 << 10, MAX_PIPE = 1 << 20 };

struct child {
    pid_t pid; /* also its group's */
    bool reaped;
    int error;
    struct pollfd watched[WATCHED]; /* the server's ends; -1 once closed */
    int streams[3];                 /* the child's ends */
    tenon_string input;             /* what is still to be written */
    process_outcome *outcome;
};

static double now(void) {
    return (double)uv_hrtime() / 1e9;
}

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static int open_pipes(struct child *child) {
    for (int i = INPUT; i <= ERR; i++) {
        int ends[2];
        int error =
            uv_pipe(ends, i == INPUT ? 0 : UV_NONBLOCK_PIPE, i == INPUT ? UV_NONBLOCK_PIPE : 0);
        if (error)
            return -error;
        child->watched[i].fd = ends[i == INPUT];
        child->streams[i] = ends[i != INPUT];
    }
    return 0;
}

/* The server keeps the child's end of this pipe open too, so writing never raises SIGPIPE. */
static void feed(struct child *child) {
    tenon_string *input = &child->input;
    ssize_t size = input->size ? write(child->watched[INPUT].fd, input->data, input->size) : 0;
    if (size > 0)
        *input = (tenon_string){input->data + size, input->size - (size_t)size};
    if (!input->size)
        close_once(&child->watched[INPUT].fd);
}

/* Returns whether there was anything. */
static bool drain(struct child *child, int stream) {
    char chunk[CHUNK];
    int *pipe = &child->watched[stream].fd;
    ssize_t size = *pipe < 0 ? 0 : read(*pipe, chunk, sizeof chunk);
    if (size > 0)
        process_capture_add(stream == OUT ? &child->outcome->out : &child->outcome->err, chunk,
                            (size_t)size);
    else if (!size)
        close_once(pipe);
    return size > 0;
}

static void reap(struct child *child, int flags) {
    while (!child->reaped) {
        pid_t found = waitpid(child->pid, &child->outcome->status, flags);
        if (!found)
            return;
        if (found < 0 && errno != EINTR)
            child->error = errno;
        child->reaped = found > 0 || errno != EINTR;
    }
    close_once(&child->watched[EXIT].fd);
}

/* Acts on what poll found. */
static void attend(struct child *child) {
    if (child->watched[INPUT].revents)
        feed(child);
    for (int stream = OUT; stream <= ERR; stream++)
        if (child->watched[stream].revents)
            drain(child, stream);
    if (child->watched[EXIT].revents || child->watched[EXIT].fd < 0)
        reap(child, WNOHANG);
    for (int i = 0; i < WATCHED; i++)
        child->watched[i].revents = 0;
}

/* What ends soon is noticed soon, and what lasts costs little. */
static double next_look(double waited) {
    return lesser(shortest_look + waited / 4, longest_look);
}

static void supervise(tenon_call *call, struct child *child, double start, double limit) {
    int reports = 0;
    while (!child->reaped && !child->error) {
        double elapsed = now() - start;
        if (elapsed >= limit) {
            child->outcome->end = PROCESS_TIMED_OUT;
            return;
        }
        if (elapsed >= (reports + 1) * progress_step)
            tenon_progress(call, ++reports * progress_step, 0, "seconds running");

        double pause = child->watched[EXIT].fd < 0 ? next_look(elapsed) : progress_step;
        enum tenon_wake wake =
            tenon_wait(call, child->watched, WATCHED, lesser(pause, limit - elapsed));
        if (wake == TENON_WAKE_FAILED)
            child->error = errno;
        if (wake == TENON_WAKE_STOP || tenon_should_stop(call)) {
            child->outcome->end = PROCESS_STOPPED;
            return;
        }
        attend(child);
    }
}

/* A group's number is not given out again while any member is left. */
static void end_group(struct child *child, double patience) {
    if (kill(-child->pid, SIGTERM) && child->reaped)
        return;
    kill(-child->pid, SIGCONT); /* a stopped process acts on no other signal */

    /* Output is still drained, since a process may not be able to exit until it is. */
    for (double start = now(), waited; (waited = now() - start) < patience;) {
        poll(child->watched, WATCHED, (int)(next_look(waited) * 1000));
        attend(child);
        if (child->reaped && kill(-child->pid, 0))
            return;
    }
    kill(-child->pid, SIGKILL);
    reap(child, 0);
}

static void follow(tenon_call *call, struct child *child, double start, double timeout) {
    close_once(&child->streams[OUT]);
    close_once(&child->streams[ERR]);
    child->watched[EXIT].fd = process_exit_watch(child->pid);

    /* Ending may take half of the time that is left, at most. */
    double left = tenon_seconds_left(call);
    double haste = lesser(1, left / 2 / (grace + time_to_answer));
    child->outcome->limit = lesser(timeout, left - haste * (grace + time_to_answer));
    supervise(call, child, start, child->outcome->limit);
    child->outcome->seconds = now() - start;
    end_group(child, haste * grace);

    /* A process that left the group may still be writing, so take only what a pipe can hold. */
    for (int stream = OUT; stream <= ERR; stream++)
        for (int chunks = 0; chunks < MAX_PIPE / CHUNK && drain(child, stream);)
            chunks++;
}

int process_run(tenon_call *call, const process_command *command, tenon_string input,
                double timeout, process_outcome *outcome) {
    struct child child = {
        .watched = {{-1, POLLOUT, 0}, {-1, POLLIN, 0}, {-1, POLLIN, 0}, {-1, POLLIN, 0}},
        .streams = {-1, -1, -1},
        .input = input,
        .outcome = outcome,
    };
    double start = now();
    child.error = open_pipes(&child);
    if (!child.error) {
        feed(&child);
        child.error = process_launch(command, child.streams, &child.pid);
    }
    if (!child.error)
        follow(call, &child, start, timeout);

    for (int i = 0; i < WATCHED; i++)
        close_once(&child.watched[i].fd);
    for (int i = INPUT; i <= ERR; i++)
        close_once(&child.streams[i]);
    return child.error;
}
