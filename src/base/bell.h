/* bell.h - a pipe by which a thread or a signal handler wakes one that waits in poll.
 *
 * uv_async would do for the loop, but its receiver spins while the sender is mid-send. On one core
 * that is every time, and it costs more than a whole call.
 */
#ifndef TENON_BELL_H
#define TENON_BELL_H

#include <stdbool.h>
#include <unistd.h>
#include <uv.h>

struct bell {
    uv_file heard, rung; /* the ends to poll and to write */
};

static inline bool bell_open(struct bell *bell) {
    uv_file ends[2];
    if (uv_pipe(ends, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE) < 0)
        return false;
    *bell = (struct bell){ends[0], ends[1]};
    return true;
}

/* A write fails only if the pipe is full, and a read if it is empty: both are as good as done. */
static inline void bell_ring(const struct bell *bell) {
    (void)!write(bell->rung, "", 1);
}

static inline void bell_quiet(const struct bell *bell) {
    char rings[64];
    (void)!read(bell->heard, rings, sizeof rings);
}

static inline void bell_close(const struct bell *bell) {
    close(bell->heard);
    close(bell->rung);
}

#endif
