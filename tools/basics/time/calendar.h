/* calendar.h - the Gregorian calendar, from some centuries before year 1 on. */
#ifndef TENON_BASICS_CALENDAR_H
#define TENON_BASICS_CALENDAR_H

#include <tenon/tenon.h>

enum { BASICS_HOUR = 3600, BASICS_DAY = 24 * BASICS_HOUR };

typedef struct basics_date {
    int year, month, day; /* from 1 */
    int weekday;          /* 0 is Sunday */
    int seconds;          /* since midnight */
} basics_date;

int basics_days_in_month(int year, int month);

/* Seconds from the start of 1970 to the start of that day, which may be past the month's end. */
int64_t basics_midnight(int year, int month, int day);

/* The date that many seconds after the start of 1970. */
basics_date basics_date_at(int64_t seconds);

#endif
