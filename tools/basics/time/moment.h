/* moment.h - an instant as the clocks of a zone show it, and the words for that. */
#ifndef TENON_BASICS_MOMENT_H
#define TENON_BASICS_MOMENT_H

#include "calendar.h"
#include "zone.h"

typedef struct basics_moment {
    int64_t instant;
    basics_time_type type;
    basics_date date;
    const char *weekday, *iso8601;
} basics_moment;

basics_moment basics_moment_at(tenon_call *call, const basics_zone *zone, int64_t instant);

int64_t basics_unix_milliseconds(void);

/* YYYY-MM-DD. */
const char *basics_date_text(tenon_call *call, basics_date date);

/* HH:MM, and the seconds if there are any, as there are in offsets from before standard time. */
const char *basics_time_text(tenon_call *call, int seconds);

#endif
