/* loop.h - a server on a libuv loop of its own, in a program that has nothing else to do.
 *
 * Callbacks only note what happened. Each turn then ends in `take_turn`, which does the work.
 */
#ifndef TENON_STDIO_LOOP_H
#define TENON_STDIO_LOOP_H

#include "mcp/server.h"

/* With either of the last two, handlers that still run get under a second to return. */
enum tenon_loop_state {
    TENON_LOOP_WORKING,
    TENON_LOOP_FLUSHING, /* output is left, which gets as long as the handlers */
    TENON_LOOP_DONE,
};

typedef struct tenon_loop {
    uv_loop_t uv;
    tenon_server server;
    enum tenon_loop_state (*take_turn)(struct tenon_loop *loop);
    uv_prepare_t turn_end;
    uv_timer_t grace;
} tenon_loop;

/* Returns an errno, or 0. */
int tenon_loop_open(tenon_loop *loop, const tenon_service *service);

/* Catches requests to end, and runs until `take_turn` is done. If it returns false a handler is
 * still running: exit then, since that must not see its state freed. */
bool tenon_loop_run(tenon_loop *loop, enum tenon_loop_state (*take_turn)(tenon_loop *loop));

/* Closes all its handles too, and the streams if they were taken. */
void tenon_loop_close(tenon_loop *loop);

#endif
