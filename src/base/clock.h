/* clock.h - deadlines, as seconds on a clock that never goes back. */
#ifndef TENON_CLOCK_H
#define TENON_CLOCK_H

#include <limits.h>
#include <tenon/tenon.h>

/* Rounded up, so that a wait of this length reaches the deadline or is as long as poll allows. */
static inline int clock_milliseconds_until(double deadline) {
    double left = (deadline - tenon_clock()) * 1000;
    return left >= INT_MAX - 1 ? INT_MAX : left > 0 ? (int)left + 1 : 0;
}

#endif
