#include "stdio/loop.h"

#include "base/list.h"
#include "os/signals.h"
#include "os/streams.h"

/* In milliseconds. A writer may first try to finish, and is then asked to stop and clean up. */
enum { READERS_GRACE = 100, WRITERS_TIME_TO_FINISH = 500, WRITERS_TIME_TO_STOP = 300 };

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void close_uv_loop(uv_loop_t *loop) {
    tenon_signals_explain_aborts(NULL);
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

int tenon_loop_open(tenon_loop *loop, const tenon_service *service) {
    tenon_signals_explain_aborts(service->program->name);
    int error = -uv_loop_init(&loop->uv);
    if (error)
        tenon_signals_explain_aborts(NULL);
    else if ((error = tenon_server_open(&loop->server, service, &loop->uv)))
        close_uv_loop(&loop->uv);
    return error;
}

static void on_grace_over(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static void on_time_to_stop(uv_timer_t *timer) {
    tenon_scheduler_stop_handlers(&ITEM_OF(timer, tenon_loop, grace)->server.scheduler);
    uv_timer_start(timer, on_grace_over, WRITERS_TIME_TO_STOP, 0);
}

static void on_turn_end(uv_prepare_t *prepare) {
    tenon_loop *loop = ITEM_OF(prepare, tenon_loop, turn_end);
    const tenon_scheduler *scheduler = &loop->server.scheduler;
    enum tenon_loop_state state = loop->take_turn(loop);
    tenon_server_flush(&loop->server);

    if (state == TENON_LOOP_DONE && !scheduler->jobs) {
        uv_stop(&loop->uv);
    } else if (state != TENON_LOOP_WORKING && !uv_is_active((uv_handle_t *)&loop->grace)) {
        uv_update_time(&loop->uv);
        if (scheduler->running_writers)
            uv_timer_start(&loop->grace, on_time_to_stop, WRITERS_TIME_TO_FINISH, 0);
        else
            uv_timer_start(&loop->grace, on_grace_over, READERS_GRACE, 0);
    }
}

bool tenon_loop_run(tenon_loop *loop, enum tenon_loop_state (*take_turn)(tenon_loop *loop)) {
    loop->take_turn = take_turn;
    uv_timer_init(&loop->uv, &loop->grace);
    uv_prepare_init(&loop->uv, &loop->turn_end);
    uv_prepare_start(&loop->turn_end, on_turn_end);
    tenon_signals_explain_aborts(NULL);

    tenon_signals_catch(loop->server.scheduler.pool.wakeup);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    tenon_streams_restore();
    tenon_signals_release();
    return !loop->server.scheduler.jobs;
}

void tenon_loop_close(tenon_loop *loop) {
    tenon_server_close(&loop->server);
    close_uv_loop(&loop->uv);
    tenon_streams_close();
}
