/* decimal.h - numbers as people write them, whatever the locale's decimal point is. */
#ifndef TENON_BASICS_DECIMAL_H
#define TENON_BASICS_DECIMAL_H

#include <tenon/tenon.h>

/* Every double can be told from its neighbours by 17 digits, and holds any 15. */
enum { BASICS_DOUBLE_DIGITS = 17, BASICS_SAFE_DIGITS = 15 };

/* A number with no sign, as digits * 10^exponent. The digits neither start nor end with a zero, so
 * zero has none. Past 800 they are only counted, since no more can sway the nearest double. */
typedef struct basics_decimal {
    size_t count;
    long exponent;
    char digits[800];
} basics_decimal;

/* Reads 12, 1.5e3, .5 or 5. from text that ends in NUL. Returns its end: `text` if there is none.
 */
const char *basics_decimal_read(const char *text, basics_decimal *number);

/* The nearest double, which may be 0 or infinite. */
double basics_decimal_value(const basics_decimal *number);

/* The size of `value`, rounded to from 1 to 17 digits. */
void basics_decimal_round(double value, int digits, basics_decimal *number);

bool basics_decimal_equal(const basics_decimal *one, const basics_decimal *other);

/* Whether `number`, of from 1 to 17 digits, is the size of `value` rounded to as many. */
bool basics_decimal_is_rounded(const basics_decimal *number, double value);

/* The shortest text that reads back as `value`. */
const char *basics_number_text(tenon_call *call, double value);

#endif
