/* wakeup.c - a wakeup is a pipe, so that one poll waits for it and for anything else. */
#include "os/wakeup.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

struct tenon_wakeup {
    uv_file ends[2];
    uv_poll_t poll; /* only with the two below */
    void (*on_wakeup)(void *context);
    void *context;
};

tenon_wakeup *tenon_wakeup_create(void) {
    tenon_wakeup *wakeup = calloc(1, sizeof *wakeup);
    int error = wakeup ? -uv_pipe(wakeup->ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE) : ENOMEM;
    if (!error)
        return wakeup;
    free(wakeup);
    errno = error;
    return NULL;
}

/* A read fails only if the pipe is empty, and a write if it is full: both are as good as done. */
static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    tenon_wakeup *wakeup = poll->data;
    char sent[64];
    (void)!read(wakeup->ends[0], sent, sizeof sent);
    wakeup->on_wakeup(wakeup->context);
}

void tenon_wakeup_send(tenon_wakeup *wakeup) {
    (void)!write(wakeup->ends[1], "", 1);
}

tenon_wakeup *tenon_wakeup_create_on(uv_loop_t *loop, void (*on_wakeup)(void *), void *context) {
    tenon_wakeup *wakeup = tenon_wakeup_create();
    int error = wakeup ? -uv_poll_init(loop, &wakeup->poll, wakeup->ends[0]) : errno;
    if (!wakeup || error) {
        tenon_wakeup_free(wakeup);
        errno = error;
        return NULL;
    }
    wakeup->poll.data = wakeup;
    wakeup->on_wakeup = on_wakeup;
    wakeup->context = context;
    uv_poll_start(&wakeup->poll, UV_READABLE, on_readable);
    return wakeup;
}

static void on_closed(uv_handle_t *poll) {
    free(poll->data);
}

void tenon_wakeup_free(tenon_wakeup *wakeup) {
    if (!wakeup)
        return;
    if (wakeup->on_wakeup)
        uv_close((uv_handle_t *)&wakeup->poll, on_closed);
    close(wakeup->ends[0]);
    close(wakeup->ends[1]);
    if (!wakeup->on_wakeup)
        free(wakeup);
}

enum tenon_wake tenon_wait(tenon_call *call, struct pollfd *fds, size_t count, double seconds) {
    enum { MOST_DESCRIPTORS = 15 };
    if (count > MOST_DESCRIPTORS) {
        errno = EINVAL;
        return TENON_WAKE_FAILED;
    }
    const tenon_wakeup *wakeup = tenon_call_wakeup(call);
    struct pollfd all[MOST_DESCRIPTORS + 1];
    for (size_t i = 0; i < count; i++) {
        fds[i].revents = 0;
        all[i] = fds[i];
    }
    all[count] = (struct pollfd){.fd = wakeup ? wakeup->ends[0] : -1, .events = POLLIN};

    /* With no wakeup, only looking often can tell of a stop. */
    const double until = tenon_clock() + seconds, longest = wakeup ? 3600 : 0.02;
    while (!tenon_should_stop(call)) {
        double pause = until - tenon_clock(), left = tenon_seconds_left(call);
        pause = pause > left ? left : pause;
        pause = pause > longest ? longest : pause;
        int ready = poll(all, count + 1, pause > 0 ? (int)(pause * 1000) + 1 : 0);
        if (ready < 0 && errno != EINTR)
            return TENON_WAKE_FAILED;
        if (ready > 0 && !all[count].revents) {
            for (size_t i = 0; i < count; i++)
                fds[i].revents = all[i].revents;
            return TENON_WAKE_READY;
        }
        if (ready == 0 && !(tenon_clock() < until))
            return TENON_WAKE_ELAPSED;
    }
    return TENON_WAKE_STOP;
}

bool tenon_sleep(tenon_call *call, double seconds) {
    return tenon_wait(call, NULL, 0, seconds) == TENON_WAKE_ELAPSED;
}
