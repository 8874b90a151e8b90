/* clock.h - deadlines, as seconds on a clock that never goes back. */
#ifndef TENON_CLOCK_H
#define TENON_CLOCK_H

#include <limits.h>
#include <tenon/tenon.h>
#include <uv.h>

/* Starts `timer` for `deadline`, rounded up. One that is weeks away fires early. */
static inline void clock_start_timer(uv_timer_t *timer, uv_timer_cb on_due, double deadline) {
    uv_update_time(timer->loop);
    double left = (deadline - tenon_clock()) * 1000;
    uv_timer_start(timer, on_due, left >= INT_MAX ? INT_MAX : left > 0 ? (uint64_t)left + 1 : 0, 0);
}

#endif
