#include "tz_string.h"

#include "calendar.h"

static bool skip(const char **at, char byte) {
    bool found = **at == byte;
    *at += found;
    return found;
}

static bool read_number(const char **at, int least, int most, int *number) {
    const char *start = *at;
    for (*number = 0; tenon_ascii_is_digit(**at) && *number <= most; ++*at)
        *number = *number * 10 + **at - '0';
    return *at > start && *number >= least && *number <= most;
}

static bool read_time(const char **at, int most_hours, int32_t *time) {
    bool is_negative = !skip(at, '+') && skip(at, '-');
    int hours, minutes = 0, seconds = 0;
    bool fits = read_number(at, 0, most_hours, &hours) &&
                (!skip(at, ':') || read_number(at, 0, 59, &minutes)) &&
                (!skip(at, ':') || read_number(at, 0, 59, &seconds));
    *time = (hours * BASICS_HOUR + minutes * 60 + seconds) * (is_negative ? -1 : 1);
    return fits;
}

/* TZ counts westward. */
static bool read_offset(const char **at, basics_time_type *type) {
    bool fits = read_time(at, 24, &type->offset);
    type->offset = -type->offset;
    return fits;
}

static bool read_abbreviation(const char **at, basics_time_type *type) {
    bool is_quoted = skip(at, '<');
    const char *start = *at;
    while (tenon_ascii_is_letter(**at) ||
           (is_quoted && (tenon_ascii_is_digit(**at) || **at == '+' || **at == '-')))
        ++*at;
    type->abbreviation = (tenon_string){start, (size_t)(*at - start)};
    return type->abbreviation.size >= 3 && (!is_quoted || skip(at, '>'));
}

static bool read_day(const char **at, struct basics_change *change) {
    if (**at == 'M' || **at == 'J')
        change->form = *(*at)++;
    if (change->form != 'M')
        return read_number(at, change->form == 'J', 365, &change->day);
    return read_number(at, 1, 12, &change->month) && skip(at, '.') &&
           read_number(at, 1, 5, &change->week) && skip(at, '.') &&
           read_number(at, 0, 6, &change->day);
}

static bool read_change(const char **at, struct basics_change *change) {
    change->time = 2 * BASICS_HOUR;
    return skip(at, ',') && read_day(at, change) &&
           (!skip(at, '/') || read_time(at, 167, &change->time));
}

bool basics_tz_string_parse(const char *text, basics_tz_string *rule) {
    *rule = (basics_tz_string){0};
    if (!read_abbreviation(&text, &rule->standard) || !read_offset(&text, &rule->standard))
        return false;
    if (!*text)
        return true;

    rule->summer = (basics_time_type){rule->standard.offset + BASICS_HOUR, .is_dst = true};
    if (!read_abbreviation(&text, &rule->summer) ||
        (*text && *text != ',' && !read_offset(&text, &rule->summer)))
        return false;
    if (!*text) /* POSIX leaves the dates open, and C libraries take those of the USA */
        text = ",M3.2.0,M11.1.0";
    return read_change(&text, &rule->start) && read_change(&text, &rule->end) && !*text;
}

static int64_t midnight_of(const struct basics_change *change, int year) {
    enum { FIRST_OF_MARCH = 60 };
    if (change->form == 'J' && change->day >= FIRST_OF_MARCH)
        return basics_midnight(year, 3, change->day - FIRST_OF_MARCH + 1);
    if (change->form != 'M')
        return basics_midnight(year, 1, change->day + !change->form);

    int first_weekday = basics_date_at(basics_midnight(year, change->month, 1)).weekday;
    int day = 1 + (change->day - first_weekday + 7) % 7 + (change->week - 1) * 7;
    bool is_past_the_end = day > basics_days_in_month(year, change->month);
    return basics_midnight(year, change->month, is_past_the_end ? day - 7 : day);
}

/* The latest change so far decides. One may fall in the year before or after its own. */
basics_time_type basics_tz_string_at(const basics_tz_string *rule, int64_t instant) {
    if (!rule->summer.is_dst)
        return rule->standard;
    int64_t last_start = INT64_MIN, last_end = INT64_MIN;
    int this_year = basics_date_at(instant).year;
    for (int year = this_year - 2; year <= this_year + 1; year++) {
        int64_t start = midnight_of(&rule->start, year) + rule->start.time - rule->standard.offset;
        int64_t end = midnight_of(&rule->end, year) + rule->end.time - rule->summer.offset;
        last_start = start <= instant ? start : last_start;
        last_end = end <= instant ? end : last_end;
    }
    return last_start >= last_end ? rule->summer : rule->standard;
}
