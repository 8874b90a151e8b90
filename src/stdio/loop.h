/* loop.h - a libuv loop and the bell that wakes it, which begin and end together. */
#ifndef TENON_STDIO_LOOP_H
#define TENON_STDIO_LOOP_H

#include <errno.h>

#include "base/bell.h"

/* Returns a libuv error, or 0. */
static inline int tenon_loop_open(uv_loop_t *loop, struct bell *bell) {
    if (!bell_open(bell))
        return uv_translate_sys_error(errno);
    int error = uv_loop_init(loop);
    if (error)
        bell_close(bell);
    return error;
}

static inline void tenon_loop_close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

/* Closes all its handles too. */
static inline void tenon_loop_close(uv_loop_t *loop, const struct bell *bell) {
    uv_walk(loop, tenon_loop_close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
    bell_close(bell);
}

#endif
