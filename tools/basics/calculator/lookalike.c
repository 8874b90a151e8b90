#include "lookalike.h"

#include <stdlib.h>

struct group {
    size_t digits;
    long value;
};

static struct group group_at(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return (struct group){digits, digits ? strtol(text, NULL, 10) : 0};
}

/* Not 1000, 2400 or 3600, which are divided more often than they are years. */
static bool is_year(struct group year) {
    return year.digits == 4 && year.value > 1000 && year.value < 2400;
}

/* In either order. */
static bool are_day_and_month(struct group one, struct group other) {
    return one.value >= 1 && one.value <= 31 && other.value >= 1 && other.value <= 31 &&
           (one.value <= 12 || other.value <= 12);
}

const char *basics_lookalike(const char *text) {
    struct group first = group_at(text);
    char separator = *(text += first.digits);
    if (separator != '-' && separator != '/')
        return NULL;
    struct group second = group_at(++text);
    if (*(text += second.digits) != separator)
        return NULL;
    struct group third = group_at(++text);

    if ((is_year(first) && are_day_and_month(second, third)) ||
        ((is_year(third) || third.digits == 2) && are_day_and_month(first, second)))
        return "a date";
    bool is_phone =
        separator == '-' && first.digits == 3 && second.digits == 3 && third.digits == 4;
    return is_phone ? "a phone number" : NULL;
}

bool basics_may_be_compact_date(const char *text) {
    struct group all = group_at(text);
    long year = all.value / 10000, month = all.value / 100 % 100, day = all.value % 100;
    return all.digits == 8 && text[8] != '.' && year >= 1900 && year < 2100 && month >= 1 &&
           month <= 12 && day >= 1 && day <= 31;
}
