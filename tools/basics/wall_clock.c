/* A "reading" here is what a clock shows, in seconds as if the clock were at Greenwich. */
#include "wall_clock.h"

#include <stdlib.h>

enum { HOUR = 3600, DAY = 24 * HOUR, MAX_OFFSET = 26 * HOUR };

/* strftime would follow the locale. */
static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};
static const char *const months[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

/* Years have four digits here, so libc cannot overflow. */
static struct tm clock_at(time_t instant) {
    struct tm clock = {0};
    localtime_r(&instant, &clock);
    return clock;
}

static long offset_at(time_t instant) {
    return clock_at(instant).tm_gmtoff;
}

static const char *date_text(tenon_call *call, const struct tm *clock) {
    return tenon_format(call, "%04d-%02d-%02d", clock->tm_year + 1900, clock->tm_mon + 1,
                        clock->tm_mday);
}

/* HH:MM, and the seconds if there are any, as there are in offsets from before standard time. */
static const char *time_text(tenon_call *call, long seconds) {
    const char *text = tenon_format(call, "%02ld:%02ld", seconds / HOUR, seconds / 60 % 60);
    return seconds % 60 ? tenon_format(call, "%s:%02ld", text, seconds % 60) : text;
}

basics_moment basics_moment_at(tenon_call *call, time_t instant) {
    struct tm clock = clock_at(instant);
    const char *weekday = weekdays[clock.tm_wday];
    return (basics_moment){
        .instant = instant,
        .offset = clock.tm_gmtoff,
        .is_dst = clock.tm_isdst > 0,
        .weekday = weekday,
        .iso8601 = tenon_format(
            call, "%sT%02d:%02d:%02d%c%s", date_text(call, &clock), clock.tm_hour, clock.tm_min,
            clock.tm_sec, clock.tm_gmtoff < 0 ? '-' : '+', time_text(call, labs(clock.tm_gmtoff))),
        .human = tenon_format(call, "%s, %s %d, %d at %d:%02d:%02d %s %s", weekday,
                              months[clock.tm_mon], clock.tm_mday, clock.tm_year + 1900,
                              (clock.tm_hour + 11) % 12 + 1, clock.tm_min, clock.tm_sec,
                              clock.tm_hour < 12 ? "AM" : "PM", clock.tm_zone),
        .clock = clock,
    };
}

/* Whether `text` is `pattern` with a digit for each #. Each run of digits goes into `numbers`. */
static bool read_numbers(const char *text, const char *pattern, int numbers[3]) {
    numbers[0] = numbers[1] = numbers[2] = 0;
    for (; *pattern; text++, pattern++) {
        if (*pattern == '#' && *text >= '0' && *text <= '9')
            *numbers = *numbers * 10 + *text - '0';
        else if (*pattern != '#' && *pattern == *text)
            numbers++;
        else
            return false;
    }
    return !*text;
}

static bool read_time(const char *text, long *seconds) {
    int parts[3];
    bool fits = read_numbers(text, "##:##", parts) || read_numbers(text, "##:##:##", parts) ||
                read_numbers(text, "#:##", parts) || read_numbers(text, "#:##:##", parts);
    *seconds = parts[0] * HOUR + parts[1] * 60 + parts[2];
    return fits && parts[0] < 24 && parts[1] < 60 && parts[2] < 60;
}

static bool read_date(const char *text, time_t *midnight) {
    int parts[3];
    if (!read_numbers(text, "####-##-##", parts) || !parts[0])
        return false;

    /* timegm carries a day that the month lacks into the next one. */
    struct tm day = {.tm_year = parts[0] - 1900, .tm_mon = parts[1] - 1, .tm_mday = parts[2]};
    *midnight = timegm(&day);
    return day.tm_mon == parts[1] - 1 && day.tm_mday == parts[2];
}

static const char *reading_text(tenon_call *call, time_t reading, bool with_date) {
    struct tm clock = {0};
    gmtime_r(&reading, &clock);
    const char *text = time_text(call, (reading % DAY + DAY) % DAY);
    return with_date ? tenon_format(call, "%s on %s", text, date_text(call, &clock)) : text;
}

static tenon_result refuse_skipped(tenon_call *call, const char *zone, time_t reading) {
    time_t before = reading - MAX_OFFSET, after = reading + MAX_OFFSET;
    while (after - before > 1) {
        time_t middle = before + (after - before) / 2;
        if (middle + offset_at(middle) < reading)
            before = middle;
        else
            after = middle;
    }

    time_t from = after + offset_at(before), to = after + offset_at(after);
    bool spans_days = (from % DAY + DAY) % DAY + to - from >= DAY;
    return tenon_refuse(call,
                        "%s does not exist in %s: the clocks go from %s to %s. Give a time before "
                        "or after that change.",
                        reading_text(call, reading, true), zone,
                        reading_text(call, from, spans_days), reading_text(call, to, spans_days));
}

tenon_result basics_occurrences_of(tenon_call *call, const char *zone, const char *date,
                                   const char *time_of_day, basics_occurrences *found) {
    long seconds;
    if (!read_time(time_of_day, &seconds))
        return tenon_refuse(call,
                            "'%s' is not a time of day. Write it as HH:MM or HH:MM:SS, from 00:00 "
                            "to 23:59:59.",
                            tenon_excerpt(call, tenon_string_of(time_of_day)));

    time_t midnight;
    if (!date) {
        struct tm today = clock_at(time(NULL));
        date = date_text(call, &today);
    }
    if (!read_date(date, &midnight))
        return tenon_refuse(call,
                            "'%s' is not a date on the calendar. Write it as YYYY-MM-DD, such as "
                            "2027-03-01.",
                            tenon_excerpt(call, tenon_string_of(date)));

    /* mktime would pick one answer in silence. So try each offset that is in force near by. */
    time_t reading = midnight + seconds;
    long tried = MAX_OFFSET;
    found->count = 0;
    for (time_t near = reading - MAX_OFFSET; near <= reading + MAX_OFFSET; near += HOUR) {
        long offset = offset_at(near);
        bool is_known = offset == tried || (found->count && offset == found->moments[0].offset);
        if (!is_known && found->count < 2 && offset_at(reading - offset) == offset)
            found->moments[found->count++] = basics_moment_at(call, reading - offset);
        tried = offset;
    }
    return found->count ? tenon_done() : refuse_skipped(call, zone, reading);
}

const char *basics_hours_between(tenon_call *call, const basics_moment *from,
                                 const basics_moment *to) {
    long seconds = to->offset - from->offset;
    long hundredths = (labs(seconds) * 100 + HOUR / 2) / HOUR;
    char sign = seconds < 0 ? '-' : '+';
    if (hundredths % 10)
        return tenon_format(call, "%c%ld.%02ldh", sign, hundredths / 100, hundredths % 100);
    return tenon_format(call, "%c%ld.%ldh", sign, hundredths / 100, hundredths / 10 % 10);
}
