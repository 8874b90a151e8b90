/* tz_string.h - a zone's yearly rule, as in CET-1CEST,M3.5.0,M10.5.0/3 (RFC 8536, section 3.3). */
#ifndef TENON_BASICS_TZ_STRING_H
#define TENON_BASICS_TZ_STRING_H

#include <tenon/tenon.h>

/* What a zone's clocks keep for a while. */
typedef struct basics_time_type {
    int32_t offset; /* seconds east of Greenwich */
    bool is_dst;
    tenon_string abbreviation;
} basics_time_type;

typedef struct basics_tz_string {
    basics_time_type standard, summer; /* the latter is all zero if there is none */
    struct basics_change {
        char form; /* M for a weekday of a month, J for a day from 1 in a year of 365, or 0 */
        int month, week, day;
        int32_t time; /* on the clocks before the change */
    } start, end;
} basics_tz_string;

/* The abbreviations point into `text`. */
bool basics_tz_string_parse(const char *text, basics_tz_string *rule);

basics_time_type basics_tz_string_at(const basics_tz_string *rule, int64_t instant);

#endif
