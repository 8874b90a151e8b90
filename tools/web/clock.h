/* clock.h - a clock's reading in seconds. */
#ifndef TENON_WEB_CLOCK_H
#define TENON_WEB_CLOCK_H

#include <time.h>

static inline double web_clock(clockid_t which) {
    struct timespec now = {0};
    clock_gettime(which, &now); /* fails only for a clock that does not exist */
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
