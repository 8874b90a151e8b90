#include "decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Far past any double, even behind the longest run of zeros that a message can hold. */
enum { MAX_EXPONENT = 200000000 };

static size_t kept_digits(const basics_decimal *number) {
    return number->count < sizeof number->digits ? number->count : sizeof number->digits;
}

/* `seen` counts from the first digit that is not a zero. */
static const char *read_digits(const char *text, basics_decimal *number, size_t *seen) {
    for (; tenon_ascii_is_digit(*text); text++) {
        if (*text == '0' && !*seen)
            continue;
        if (*seen < sizeof number->digits)
            number->digits[*seen] = *text;
        ++*seen;
        if (*text != '0')
            number->count = *seen;
    }
    return text;
}

static const char *read_exponent(const char *text, basics_decimal *number) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *at = text + 1 + (text[1] == '+' || text[1] == '-');
    if (!tenon_ascii_is_digit(*at))
        return text;

    long exponent = 0;
    for (; tenon_ascii_is_digit(*at); at++)
        exponent = exponent < MAX_EXPONENT ? exponent * 10 + (*at - '0') : exponent;
    number->exponent += text[1] == '-' ? -exponent : exponent;
    return at;
}

const char *basics_decimal_read(const char *text, basics_decimal *number) {
    number->count = 0;
    number->exponent = 0;
    if (!tenon_ascii_is_digit(text[*text == '.']))
        return text;

    size_t seen = 0;
    const char *end = read_digits(text, number, &seen);
    if (*end == '.') {
        const char *fraction = end + 1;
        end = read_digits(fraction, number, &seen);
        number->exponent = -(end - fraction);
    }
    number->exponent += (long)(seen - number->count);
    return read_exponent(end, number);
}

/* For up to 19 digits. */
static uint64_t whole_of(const basics_decimal *number) {
    uint64_t whole = 0;
    for (size_t i = 0; i < number->count; i++)
        whole = whole * 10 + (uint64_t)(number->digits[i] - '0');
    return whole;
}

double basics_decimal_value(const basics_decimal *number) {
    /* Up to here both factors are exact, so one operation rounds correctly. */
    if (number->count <= BASICS_SAFE_DIGITS && labs(number->exponent) <= 22) {
        double whole = (double)whole_of(number), scale = 1;
        for (long i = labs(number->exponent); i > 0; i--)
            scale *= 10;
        return number->exponent < 0 ? whole / scale : whole * scale;
    }

    /* Without a point, strtod needs no locale. One last digit stands for all that were dropped. */
    char text[sizeof number->digits + 32];
    size_t kept = kept_digits(number);
    snprintf(text, sizeof text, "%.*s%de%ld", (int)kept, number->digits, kept < number->count,
             number->exponent + (long)(number->count - kept) - 1);
    return strtod(text, NULL);
}

void basics_decimal_round(double value, int digits, basics_decimal *number) {
    char text[48];
    snprintf(text, sizeof text, "%#.*e", digits - 1, fabs(value));

    /* The locale's point follows the first digit, and may take several bytes. */
    char *point = text + strcspn(text + 1, "0123456789e");
    point[-1] = text[0];
    *point = '.';
    basics_decimal_read(point - 1, number);
}

bool basics_decimal_equal(const basics_decimal *one, const basics_decimal *other) {
    return one->count == other->count && (!one->count || one->exponent == other->exponent) &&
           !memcmp(one->digits, other->digits, kept_digits(one));
}

/* Measurements come by the thousand and printf is slow, so ordinary sizes are done in integers. */
bool basics_decimal_is_rounded(const basics_decimal *number, double value) {
    enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1075 };
    __extension__ typedef unsigned __int128 wide;
    uint64_t bits, implied = (uint64_t)1 << MANTISSA_BITS;
    memcpy(&bits, &(double){fabs(value)}, sizeof bits);
    int shift = EXPONENT_BIAS - (int)(bits >> MANTISSA_BITS); /* value is mantissa / 2^shift */
    if (number->exponent > 0 || number->exponent < -22 || shift < 1 || shift > 126) {
        basics_decimal rounded;
        basics_decimal_round(value, (int)number->count, &rounded);
        return basics_decimal_equal(number, &rounded);
    }

    wide scaled = (bits & (implied - 1)) | implied;
    for (long i = number->exponent; i < 0; i++)
        scaled *= 10;
    wide below_half = ((wide)1 << (shift - 1)) - 1, is_odd = scaled >> shift & 1;
    return (scaled + below_half + is_odd) >> shift == whole_of(number);
}

const char *basics_number_text(tenon_call *call, double value) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_number(text, value);
    return tenon_buffer_string(text).data;
}
