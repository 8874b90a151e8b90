#include "moment.h"

#include <stdlib.h>
#include <uv.h>

/* strftime would follow the locale. */
static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};

int64_t basics_unix_milliseconds(void) {
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now); /* fails only for a NULL */
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

const char *basics_date_text(tenon_call *call, basics_date date) {
    return tenon_format(call, "%04d-%02d-%02d", date.year, date.month, date.day);
}

const char *basics_time_text(tenon_call *call, int seconds) {
    const char *text = tenon_format(call, "%02d:%02d", seconds / BASICS_HOUR, seconds / 60 % 60);
    return seconds % 60 ? tenon_format(call, "%s:%02d", text, seconds % 60) : text;
}

basics_moment basics_moment_at(tenon_call *call, const basics_zone *zone, int64_t instant) {
    basics_time_type type = basics_tzif_at(&zone->rules, instant);
    basics_date date = basics_date_at(instant + type.offset);
    const char *iso8601 =
        tenon_format(call, "%sT%02d:%02d:%02d%c%s", basics_date_text(call, date),
                     date.seconds / BASICS_HOUR, date.seconds / 60 % 60, date.seconds % 60,
                     type.offset < 0 ? '-' : '+', basics_time_text(call, abs(type.offset)));
    return (basics_moment){instant, type, date, weekdays[date.weekday], iso8601};
}
