/* local_time.h - an instant as the user's clock shows it. */
#ifndef TENON_LOCAL_TIME_H
#define TENON_LOCAL_TIME_H

#include <stdbool.h>
#include <tenon/linkage.h>
#include <time.h>

TENON_BEGIN_DECLS

typedef struct tenon_local_time {
    struct tm clock;
    long offset;   /* in seconds east of UTC */
    char zone[64]; /* such as CET */
} tenon_local_time;

/* False for an instant that the system's calendar does not reach. */
bool tenon_local_time_of(time_t instant, tenon_local_time *local);

/* gmtime, for any thread. */
bool tenon_utc_time_of(time_t instant, struct tm *parts);

TENON_END_DECLS

#endif
