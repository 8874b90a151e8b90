/* number.c - numbers as their shortest text. libc has no such format, and is slow at the rest. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>

/* The magnitude 0.DIGITS times ten to the power `point`. Zero has no digits. */
struct decimal {
    char digits[24];
    int count, point;
};

__extension__ typedef unsigned __int128 fraction;

enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1075, FRACTION_BITS = 123 };

static struct decimal decimal_of_whole(uint64_t whole, int exponent) {
    struct decimal decimal = {0};
    for (uint64_t rest = whole; rest; rest /= 10)
        decimal.count++;
    for (int at = decimal.count; at > 0; whole /= 10)
        decimal.digits[--at] = (char)('0' + whole % 10);
    decimal.point = decimal.count + exponent;
    return decimal;
}

/* Steele and White's method for mantissa / 2^shift, in fixed point: digits are added until what is
 * left over is less than half the way to the next double. */
static struct decimal decimal_exactly(uint64_t mantissa, int shift) {
    int bits = shift + 2;
    fraction one = (fraction)1 << bits, value = (fraction)mantissa << 2;
    fraction above = 2, below = mantissa == 1ULL << MANTISSA_BITS ? 1 : 2;
    struct decimal decimal = decimal_of_whole((uint64_t)(value >> bits), 0);

    value &= one - 1;
    for (bool done = value == 0; !done;) {
        value *= 10, above *= 10, below *= 10;
        int digit = (int)(value >> bits);
        value &= one - 1;
        bool may_stay = value<below, may_rise = value + above> one;
        if (may_rise && (!may_stay || value * 2 + (unsigned)(digit & 1) > one))
            digit++;
        if (digit || decimal.count)
            decimal.digits[decimal.count++] = (char)('0' + digit);
        else
            decimal.point--;
        done = may_stay || may_rise;
    }
    return decimal;
}

/* For the very large and the very small: the fewest digits that libc reads back. */
static struct decimal decimal_by_trial(double value) {
    for (int places = isnormal(value) ? 14 : 0;; places++) {
        char text[48], *at = text;
        snprintf(text, sizeof text, "%.*e", places, value);
        unsigned long long nearest = 0;
        for (; *at != 'e'; at++)
            nearest = tenon_ascii_is_digit(*at) ? nearest * 10 + (unsigned)(*at - '0') : nearest;
        int exponent = (int)strtol(at + 1, NULL, 10) - places;

        /* Doubles lie further apart above a power of two, so the next one up may do as well. */
        for (unsigned long long digits = nearest; digits <= nearest + 1; digits++) {
            snprintf(text, sizeof text, "%llue%d", digits, exponent);
            if (strtod(text, NULL) == value)
                return decimal_of_whole(digits, exponent);
        }
    }
}

static struct decimal decimal_of(double value) {
    if (value == 0)
        return (struct decimal){0};
    double magnitude = value < 0 ? -value : value;
    uint64_t bits, implied = 1ULL << MANTISSA_BITS;
    memcpy(&bits, &magnitude, sizeof bits);
    int shift = EXPONENT_BIAS - (int)(bits >> MANTISSA_BITS);

    struct decimal decimal = shift >= 0 && shift + 2 <= FRACTION_BITS
                                 ? decimal_exactly((bits & (implied - 1)) | implied, shift)
                                 : decimal_by_trial(magnitude);
    while (decimal.count && decimal.digits[decimal.count - 1] == '0')
        decimal.count--;
    return decimal;
}

static char digit_at(const struct decimal *decimal, int at) {
    return at >= 0 && at < decimal->count ? decimal->digits[at] : '0';
}

static void write_places(tenon_buffer *buffer, const struct decimal *decimal, int places) {
    for (int at = decimal->point > 0 ? 0 : decimal->point - 1; at < decimal->point + places; at++) {
        if (at == decimal->point)
            tenon_buffer_putc(buffer, '.');
        tenon_buffer_putc(buffer, digit_at(decimal, at));
    }
}

void tenon_buffer_number(tenon_buffer *buffer, double value) {
    if (value < 0)
        tenon_buffer_putc(buffer, '-');
    if (!isfinite(value)) {
        tenon_buffer_puts(buffer, isnan(value) ? "NaN" : "Infinity");
        return;
    }
    struct decimal decimal = decimal_of(value);
    int exponent = decimal.point - 1;
    bool scientific = exponent < -6 || exponent > 20;
    if (scientific)
        decimal.point = 1;
    write_places(buffer, &decimal,
                 decimal.count > decimal.point ? decimal.count - decimal.point : 0);
    if (scientific)
        tenon_buffer_printf(buffer, "e%+d", exponent);
}

static void round_to(struct decimal *decimal, int places) {
    int kept = decimal->point + places;
    if (kept >= decimal->count)
        return;
    uint64_t digits = 0;
    for (int at = 0; at < kept; at++)
        digits = digits * 10 + (unsigned)(decimal->digits[at] - '0');
    *decimal = decimal_of_whole(digits + (digit_at(decimal, kept) >= '5'), -places);
}

void tenon_buffer_fixed(tenon_buffer *buffer, double value, int places) {
    if (!isfinite(value)) {
        tenon_buffer_number(buffer, value);
        return;
    }
    struct decimal decimal = decimal_of(value);
    round_to(&decimal, places);
    if (value < 0 && decimal.count)
        tenon_buffer_putc(buffer, '-');
    write_places(buffer, &decimal, places);
}

void tenon_buffer_integer(tenon_buffer *buffer, int64_t value) {
    if (value < 0)
        tenon_buffer_putc(buffer, '-');
    struct decimal decimal = decimal_of_whole(value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 0);
    write_places(buffer, &decimal, 0);
}
