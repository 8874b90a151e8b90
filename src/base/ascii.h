/* ascii.h - character classes that, unlike ctype.h's, no locale can change. */
#ifndef TENON_ASCII_H
#define TENON_ASCII_H

#include <stdbool.h>

static inline char ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* -1 if it is no hexadecimal digit. */
static inline int ascii_hex_value(char c) {
    char lower = ascii_lower(c);
    return ascii_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* The four that JSON allows between values. */
static inline bool ascii_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

#endif
