#include <tenon/tenon.h>

#include "os/windows/convert.h"

/* A FILETIME counts ticks from 1601. A SYSTEMTIME reaches a little further than LAST_INSTANT. */
static const int64_t TICKS = 10000000, FIRST_INSTANT = -11644473600, LAST_INSTANT = 910000000000;

static bool split(int64_t instant, SYSTEMTIME *parts) {
    if (instant < FIRST_INSTANT || instant > LAST_INSTANT)
        return false;
    ULARGE_INTEGER ticks = {.QuadPart = (ULONGLONG)((instant - FIRST_INSTANT) * TICKS)};
    return FileTimeToSystemTime(&(FILETIME){ticks.LowPart, ticks.HighPart}, parts);
}

static int64_t join(const SYSTEMTIME *parts) {
    FILETIME ticks = {0};
    SystemTimeToFileTime(parts, &ticks);
    return ((int64_t)ticks.dwHighDateTime << 32 | ticks.dwLowDateTime) / TICKS + FIRST_INSTANT;
}

/* The C library's gmtime fails before 1970. */
bool tenon_utc_time_of(time_t instant, struct tm *parts) {
    SYSTEMTIME time;
    if (!split(instant, &time))
        return false;
    int64_t new_year = join(&(SYSTEMTIME){.wYear = time.wYear, .wMonth = 1, .wDay = 1});
    *parts = (struct tm){.tm_year = time.wYear - 1900,
                         .tm_mon = time.wMonth - 1,
                         .tm_mday = time.wDay,
                         .tm_hour = time.wHour,
                         .tm_min = time.wMinute,
                         .tm_sec = time.wSecond,
                         .tm_wday = time.wDayOfWeek,
                         .tm_yday = (int)((instant - new_year) / (24 * 60 * 60))};
    return true;
}

bool tenon_local_time_of(time_t instant, tenon_local_time *local) {
    SYSTEMTIME utc, clock;
    TIME_ZONE_INFORMATION rules;
    if (!split(instant, &utc) || !GetTimeZoneInformationForYear(utc.wYear, NULL, &rules) ||
        !SystemTimeToTzSpecificLocalTime(&rules, &utc, &clock))
        return false;
    local->offset = (long)(join(&clock) - instant);
    if (!tenon_utc_time_of(instant + local->offset, &local->clock))
        return false;
    local->clock.tm_isdst = local->offset != -60 * (rules.Bias + rules.StandardBias);
    const wchar_t *name = local->clock.tm_isdst ? rules.DaylightName : rules.StandardName;
    size_t count = wcsnlen(name, TENON_COUNT(rules.StandardName));
    while (tenon_text_from_wide(name, count, local->zone, sizeof local->zone))
        count--;
    return true;
}
