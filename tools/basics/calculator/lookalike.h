/* lookalike.h - dates, times and phone numbers, which would pass for arithmetic. */
#ifndef TENON_BASICS_LOOKALIKE_H
#define TENON_BASICS_LOOKALIKE_H

#include <tenon/tenon.h>

/* If `text` starts as 2027-01-04, 12/25/27 or 555-123-4567 do, returns which, and else NULL. */
const char *basics_lookalike(const char *text);

/* Whether `text` starts with a whole number that could be a date, such as 20270104. */
bool basics_may_be_compact_date(const char *text);

#endif
