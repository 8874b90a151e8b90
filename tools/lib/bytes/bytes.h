/* bytes.h - looking through strings that may hold NUL, byte for byte. */
#ifndef TENON_LIB_BYTES_H
#define TENON_LIB_BYTES_H

#include <tenon/tenon.h>

static inline bool bytes_are_ascii(tenon_string text) {
    char all = 0;
    for (size_t i = 0; i < text.size; i++)
        all |= text.data[i];
    return !(all & 0x80);
}

static inline bool bytes_have_at(tenon_string text, size_t at, tenon_string wanted) {
    return at + wanted.size <= text.size &&
           (!wanted.size || !memcmp(text.data + at, wanted.data, wanted.size));
}

/* Where `wanted`, which is not empty, next begins from `at` on, or text.size. */
static inline size_t bytes_find(tenon_string text, size_t at, tenon_string wanted) {
    for (const char *first;
         at < text.size && (first = memchr(text.data + at, *wanted.data, text.size - at)); at++) {
        at = (size_t)(first - text.data);
        if (bytes_have_at(text, at, wanted))
            return at;
    }
    return text.size;
}

static inline size_t bytes_longest_run(tenon_string text, char byte) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == byte ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

#endif
