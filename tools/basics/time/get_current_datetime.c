/* get_current_datetime.c - the time now, in a zone. */
#include "moment.h"

TENON_ENUM(datetime_format, value(ISO, "iso"), value(HUMAN, "human"));

TENON_STRUCT(now_args,
    defaulted(timezone, cstring, "UTC",
              "A tzdata name (Europe/Oslo), UTC, an offset (+05:30), or local",
              .blank_is_absent = true),
    defaulted(format, enum(datetime_format), ISO, "How to write datetime"));

TENON_STRUCT(components,
    required(year, integer, "Year"),
    required(month, integer, "1 to 12"),
    required(day, integer, "1 to 31"),
    required(hour, integer, "0 to 23"),
    required(minute, integer, "0 to 59"),
    required(second, integer, "0 to 59"),
    required(day_of_week, cstring, "Such as MONDAY", .key = "dayOfWeek"));

TENON_STRUCT(now,
    required(datetime, cstring, "As asked for"),
    required(timezone, cstring, "Zone"),
    required(timestamp, integer, "Unix milliseconds"),
    required(iso8601, cstring, "With its offset"),
    required(components, struct(components), "In that zone"));

static const char *in_capitals(tenon_call *call, const char *word) {
    tenon_buffer *capitals = tenon_call_buffer(call);
    for (; *word; word++)
        tenon_buffer_putc(capitals, (char)(*word & ~' '));
    return tenon_buffer_string(capitals).data;
}

static const char *for_people(tenon_call *call, const basics_moment *moment) {
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    basics_date date = moment->date;
    int hour = date.seconds / BASICS_HOUR;
    return tenon_format(call, "%s, %s %d, %d at %d:%02d:%02d %s %s", moment->weekday,
                        months[date.month - 1], date.day, date.year, (hour + 11) % 12 + 1,
                        date.seconds / 60 % 60, date.seconds % 60, hour < 12 ? "AM" : "PM",
                        tenon_copy(call, moment->type.abbreviation).data);
}

static tenon_result basics_get_current_datetime(tenon_call *call, const struct now_args *args,
                                                struct now *out) {
    basics_zone zone;
    TENON_STEP(basics_zone_find(call, args->timezone, &zone));

    int64_t milliseconds = basics_unix_milliseconds();
    basics_moment now = basics_moment_at(call, &zone, milliseconds / 1000);
    basics_date date = now.date;
    *out = (struct now){
        .datetime = args->format == HUMAN ? for_people(call, &now) : now.iso8601,
        .timezone = zone.name,
        .timestamp = milliseconds,
        .iso8601 = now.iso8601,
        .components = {date.year, date.month, date.day, date.seconds / BASICS_HOUR,
                       date.seconds / 60 % 60, date.seconds % 60, in_capitals(call, now.weekday)},
    };
    return tenon_done();
}

TENON_EXTERN_TOOL(basics_get_current_datetime, (reads, takes(now_args), gives(now)),
    "Returns the current date and time. Pass the timezone \"local\" for the user's own time.",
    .key = "get_current_datetime", .title = "Current date and time");
