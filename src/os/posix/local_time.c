#include <stdio.h>
#include <tenon/tenon.h>

bool tenon_local_time_of(time_t instant, tenon_local_time *local) {
    if (!localtime_r(&instant, &local->clock))
        return false;
    local->offset = local->clock.tm_gmtoff;
    (void)snprintf(local->zone, sizeof local->zone, "%s", local->clock.tm_zone);
    return true;
}

bool tenon_utc_time_of(time_t instant, struct tm *parts) {
    return gmtime_r(&instant, parts);
}
