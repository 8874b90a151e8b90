/* wall_clock.h - between instants and what the clocks show in the zone that was entered last. */
#ifndef TENON_BASICS_WALL_CLOCK_H
#define TENON_BASICS_WALL_CLOCK_H

#include <tenon/tenon.h>
#include <time.h>

/* An instant as one zone has it. It stays good when another zone is entered. */
typedef struct basics_moment {
    time_t instant;
    long offset; /* seconds east of Greenwich */
    bool is_dst;
    const char *weekday, *iso8601, *human;
    struct tm clock;
} basics_moment;

basics_moment basics_moment_at(tenon_call *call, time_t instant);

/* When the clocks show that time on `date`, which is today if NULL: once, or twice if they are put
 * back over it. Refuses a time that they skip. `zone` is only for the messages. */
typedef struct basics_occurrences {
    basics_moment moments[2]; /* the earlier first */
    size_t count;
} basics_occurrences;

tenon_result basics_occurrences_of(tenon_call *call, const char *zone, const char *date,
                                   const char *time_of_day, basics_occurrences *found);

/* Such as +9.0h, -3.5h or +5.75h. */
const char *basics_hours_between(tenon_call *call, const basics_moment *from,
                                 const basics_moment *to);

#endif
