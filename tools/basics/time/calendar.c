#include "calendar.h"

enum { CYCLE_YEARS = 400, CYCLE_DAYS = 146097, DAYS_TO_1970 = 719162, THURSDAY = 4 };

int basics_days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 || year % 400 == 0);
    return days[month - 1] + (month == 2 && is_leap);
}

int64_t basics_midnight(int year, int month, int day) {
    int64_t years = year - 1 + CYCLE_YEARS; /* a cycle more, so that none is negative */
    int64_t days = years * 365 + years / 4 - years / 100 + years / 400 - CYCLE_DAYS - DAYS_TO_1970;
    while (--month)
        days += basics_days_in_month(year, month);
    return (days + day - 1) * BASICS_DAY;
}

basics_date basics_date_at(int64_t seconds) {
    basics_date date = {.month = 1,
                        .seconds = (int)((seconds % BASICS_DAY + BASICS_DAY) % BASICS_DAY)};
    int64_t days = (seconds - date.seconds) / BASICS_DAY;
    date.weekday = (int)((days % 7 + 7 + THURSDAY) % 7);
    date.year = (int)(1971 + days * CYCLE_YEARS / CYCLE_DAYS); /* never too early */
    while (basics_midnight(date.year, 1, 1) > seconds)
        date.year--;
    date.day = (int)((seconds - basics_midnight(date.year, 1, 1)) / BASICS_DAY) + 1;
    while (date.day > basics_days_in_month(date.year, date.month))
        date.day -= basics_days_in_month(date.year, date.month++);
    return date;
}
