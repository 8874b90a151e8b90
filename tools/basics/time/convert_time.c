/* convert_time.c - a time in one zone, as another has it.
 *
 * A local time here is what a clock shows, in seconds as if the clock were at Greenwich.
 */
#include <stdlib.h>

#include "moment.h"

enum { MAX_OFFSET = 26 * BASICS_HOUR };

TENON_STRUCT(conversion_args,
    required(source_timezone, cstring,
             "A tzdata name (Europe/Oslo), UTC, an offset (+05:30), or local for the user's"),
    required(time, cstring, "24-hour HH:MM or HH:MM:SS"),
    required(target_timezone, cstring, "In the same forms"),
    optional(date, cstring, "YYYY-MM-DD; by default today at the source", .blank_is_absent = true));

TENON_STRUCT(zoned_time,
    required(timezone, cstring, "Zone"),
    required(datetime, cstring, "ISO 8601"),
    required(day_of_week, cstring, "Weekday"),
    required(is_dst, boolean, "Summer time"));

#define CONVERSION_FIELDS                                                                          \
    required(source, struct(zoned_time), "As given"),                                              \
        required(target, struct(zoned_time), "Converted"),                                         \
        required(time_difference, cstring, "Target minus source")

TENON_STRUCT(alternative, CONVERSION_FIELDS);

TENON_STRUCT(conversion, CONVERSION_FIELDS,
    optional(note, cstring, "If the time occurs twice"),
    optional(alternative, struct(alternative), "The later of the two"));

/* Whether `text` is `pattern` with a digit for each #. Each run of digits goes into `numbers`. */
static bool read_numbers(const char *text, const char *pattern, int numbers[3]) {
    numbers[0] = numbers[1] = numbers[2] = 0;
    for (; *pattern; text++, pattern++) {
        if (*pattern == '#' && tenon_ascii_is_digit(*text))
            *numbers = *numbers * 10 + *text - '0';
        else if (*pattern != '#' && *pattern == *text)
            numbers++;
        else
            return false;
    }
    return !*text;
}

static bool read_time(const char *text, int *seconds) {
    int parts[3];
    bool fits = read_numbers(text, "##:##", parts) || read_numbers(text, "##:##:##", parts) ||
                read_numbers(text, "#:##", parts) || read_numbers(text, "#:##:##", parts);
    *seconds = parts[0] * BASICS_HOUR + parts[1] * 60 + parts[2];
    return fits && parts[0] < 24 && parts[1] < 60 && parts[2] < 60;
}

static bool read_date(const char *text, basics_date *date) {
    int parts[3];
    bool fits = read_numbers(text, "####-##-##", parts);
    *date = (basics_date){.year = parts[0], .month = parts[1], .day = parts[2]};
    return fits && date->year && date->month && date->month <= 12 && date->day &&
           date->day <= basics_days_in_month(date->year, date->month);
}

static tenon_result read_local(tenon_call *call, const struct conversion_args *args,
                               const basics_zone *zone, int64_t *local) {
    int seconds;
    if (!read_time(args->time, &seconds))
        return tenon_refuse(call,
                            "'%s' is not a time of day. Write it as HH:MM or HH:MM:SS, from 00:00 "
                            "to 23:59:59.",
                            tenon_excerpt(call, tenon_string_of(args->time)));

    basics_date date = basics_moment_at(call, zone, basics_unix_milliseconds() / 1000).date;
    if (args->has_date && !read_date(args->date, &date))
        return tenon_refuse(call,
                            "'%s' is not a date on the calendar. Write it as YYYY-MM-DD, such as "
                            "2027-03-01.",
                            tenon_excerpt(call, tenon_string_of(args->date)));
    *local = basics_midnight(date.year, date.month, date.day) + seconds;
    return tenon_done();
}

static int32_t offset_at(const basics_zone *zone, int64_t instant) {
    return basics_tzif_at(&zone->rules, instant).offset;
}

static const char *local_text(tenon_call *call, int64_t local, bool with_date) {
    basics_date date = basics_date_at(local);
    const char *text = basics_time_text(call, date.seconds);
    return with_date ? tenon_format(call, "%s on %s", text, basics_date_text(call, date)) : text;
}

static tenon_result refuse_skipped(tenon_call *call, const basics_zone *zone, int64_t local) {
    int64_t before = local - MAX_OFFSET, after = local + MAX_OFFSET;
    while (after - before > 1) {
        int64_t middle = before + (after - before) / 2;
        if (middle + offset_at(zone, middle) < local)
            before = middle;
        else
            after = middle;
    }

    int64_t from = after + offset_at(zone, before), to = after + offset_at(zone, after);
    bool spans_days = basics_date_at(from).seconds + to - from >= BASICS_DAY;
    return tenon_refuse(call,
                        "%s does not exist in %s: the clocks go from %s to %s. Give a time before "
                        "or after that change.",
                        local_text(call, local, true), zone->name,
                        local_text(call, from, spans_days), local_text(call, to, spans_days));
}

/* When the clocks show `local`, the earlier first: never if they skip it, and twice if they are put
 * back over it. Each offset that is in force near by is tried. */
static size_t find_instants(const basics_zone *zone, int64_t local, int64_t instants[2]) {
    size_t count = 0;
    for (int64_t near = local - MAX_OFFSET; near <= local + MAX_OFFSET && count < 2;
         near += BASICS_HOUR) {
        int32_t offset = offset_at(zone, near);
        if ((!count || instants[0] != local - offset) && offset_at(zone, local - offset) == offset)
            instants[count++] = local - offset;
    }
    return count;
}

/* Such as +9.0h, -3.5h or +5.75h. */
static const char *hours_text(tenon_call *call, long seconds) {
    long hundredths = (labs(seconds) * 100 + BASICS_HOUR / 2) / BASICS_HOUR;
    char sign = seconds < 0 ? '-' : '+';
    if (hundredths % 10)
        return tenon_format(call, "%c%ld.%02ldh", sign, hundredths / 100, hundredths % 100);
    return tenon_format(call, "%c%ld.%ldh", sign, hundredths / 100, hundredths / 10 % 10);
}

static struct alternative convert(tenon_call *call, const basics_zone *source,
                                  const basics_zone *target, int64_t instant) {
    basics_moment here = basics_moment_at(call, source, instant);
    basics_moment there = basics_moment_at(call, target, instant);
    return (struct alternative){
        {source->name, here.iso8601, here.weekday, here.type.is_dst},
        {target->name, there.iso8601, there.weekday, there.type.is_dst},
        hours_text(call, there.type.offset - here.type.offset),
    };
}

static tenon_result basics_convert_time(tenon_call *call, const struct conversion_args *args,
                                        struct conversion *out) {
    basics_zone source, target;
    TENON_STEP(basics_zone_find(call, args->source_timezone, &source));
    TENON_STEP(basics_zone_find(call, args->target_timezone, &target));

    int64_t local = 0, instants[2];
    TENON_STEP(read_local(call, args, &source, &local));
    size_t count = find_instants(&source, local, instants);
    if (!count)
        return refuse_skipped(call, &source, local);

    struct alternative first = convert(call, &source, &target, instants[0]);
    *out =
        (struct conversion){first.source, first.target, .time_difference = first.time_difference};
    if (count > 1) {
        out->has_note = out->has_alternative = true;
        out->alternative = convert(call, &source, &target, instants[1]);
        out->note = tenon_format(call,
                                 "%s occurs twice on this date in %s, as the clocks go back. This "
                                 "is the earlier one, and alternative is the later.",
                                 args->time, source.name);
    }
    return tenon_done();
}

TENON_EXTERN_TOOL(basics_convert_time, (reads, takes(conversion_args), gives(conversion)),
    "Converts a time from one zone to another.",
    .key = "convert_time", .title = "Convert a time");
