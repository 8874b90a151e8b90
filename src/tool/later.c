/* later.c - a call whose handler returns at once, and whose result comes from a callback. */
#include <math.h>

#include "tool/call.h"

/* For the few callers that block, and have no loop. Being no part of a call, these are still there
 * when the one who was woken has freed it. */
static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t lock;
static uv_cond_t any_finished;

/* With default attributes neither needs anything that can run out. */
static void create_lock(void) {
    uv_mutex_init(&lock);
    uv_cond_init(&any_finished);
}

tenon_result tenon_later(tenon_call *call, void (*on_stop)(void *context), void *context) {
    call->later.is_declared = true;
    call->later.on_stop = on_stop;
    call->later.context = context;
    return tenon_done();
}

void tenon_finish(tenon_call *call, tenon_result result) {
    bool is_in_time = tenon_clock() < tenon_call_deadline(call);
    call->later.result =
        is_in_time ? tenon_call_conclude(call, result) : tenon_call_timeout(call, NULL);
    if (call->on_finish) {
        call->later.is_finished = true;
        call->on_finish(call);
        return;
    }
    uv_once(&once, create_lock);
    uv_mutex_lock(&lock);
    call->later.is_finished = true;
    uv_cond_broadcast(&any_finished);
    uv_mutex_unlock(&lock);
}

bool tenon_call_await(tenon_call *call, double deadline) {
    enum { LONGEST_WAIT = 3600 };
    uv_once(&once, create_lock);
    uv_mutex_lock(&lock);
    for (double left; !call->later.is_finished && (left = deadline - tenon_clock()) > 0;)
        uv_cond_timedwait(&any_finished, &lock,
                          (uint64_t)((left < LONGEST_WAIT ? left : LONGEST_WAIT) * 1e9));
    uv_mutex_unlock(&lock);
    return call->later.is_finished;
}

void tenon_call_stop_later(tenon_call *call) {
    void (*on_stop)(void *context) = call->later.on_stop;
    call->later.on_stop = NULL;
    tenon_call_stop(call);
    if (on_stop && !call->later.is_finished)
        on_stop(call->later.context);
}

tenon_result tenon_call_run_to_end(tenon_call *call) {
    call->on_finish = NULL; /* a forked child has a server's */
    tenon_result result = tenon_call_run(call);
    if (!tenon_call_is_later(call))
        return result;
    tenon_call_await(call, INFINITY);
    return call->later.result;
}
