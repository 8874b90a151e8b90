/* ascii.h - character classes and comparisons that, unlike libc's, no locale can change. */
#ifndef TENON_ASCII_H
#define TENON_ASCII_H

#include <tenon/text.h>

TENON_BEGIN_DECLS

static inline char tenon_ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool tenon_ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool tenon_ascii_is_letter(char c) {
    return tenon_ascii_lower(c) >= 'a' && tenon_ascii_lower(c) <= 'z';
}

/* The four that JSON allows between values. */
static inline bool tenon_ascii_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* -1 if it is no hexadecimal digit. */
static inline int tenon_ascii_hex_value(char c) {
    char lower = tenon_ascii_lower(c);
    return tenon_ascii_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* strncmp, ignoring ASCII case. `size` may be SIZE_MAX. */
static inline int tenon_ascii_compare(const char *one, const char *other, size_t size) {
    for (; size; one++, other++, size--) {
        int order = (uint8_t)tenon_ascii_lower(*one) - (uint8_t)tenon_ascii_lower(*other);
        if (order || !*one)
            return order;
    }
    return 0;
}

/* These two ignore ASCII case too. */
static inline bool tenon_ascii_starts_with(tenon_string text, const char *start) {
    return text.size >= strlen(start) && !tenon_ascii_compare(text.data, start, strlen(start));
}

static inline bool tenon_ascii_is(tenon_string text, const char *word) {
    return text.size == strlen(word) && tenon_ascii_starts_with(text, word);
}

TENON_END_DECLS

#endif
