/* vector.h - looking at text sixteen bytes at a time, on x86-64 and arm64 alike. */
#ifndef TENON_VECTOR_H
#define TENON_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { VECTOR_SIZE = 16 };
typedef uint8_t vector __attribute__((vector_size(VECTOR_SIZE)));
typedef char vector_flags __attribute__((vector_size(VECTOR_SIZE)));

static inline vector vector_load(const char *at) {
    vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The index of the first byte with its top bit set, or VECTOR_SIZE. */
static inline size_t vector_first(vector_flags flags) {
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128(flags) | 1U << VECTOR_SIZE);
#else
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte must be the lowest");
    uint64_t halves[2], tops = 0x8080808080808080;
    memcpy(halves, &flags, sizeof halves);
    if (halves[0] & tops)
        return (size_t)__builtin_ctzll(halves[0] & tops) / 8;
    return halves[1] & tops ? 8 + (size_t)__builtin_ctzll(halves[1] & tops) / 8 : VECTOR_SIZE;
#endif
}

static inline bool vector_is_ascii(const char *at, size_t vectors) {
    vector all = {0};
    for (size_t i = 0; i < vectors; i++)
        all |= vector_load(at + i * VECTOR_SIZE);
    return vector_first((vector_flags)all) == VECTOR_SIZE;
}

/* Whether each byte may follow the three before it in UTF-8. Reads those three too. */
static inline bool vector_is_utf8(const char *at) {
    vector byte = vector_load(at), before = vector_load(at - 1);
    vector_flags must_continue = (vector_flags)((before >= 0xC0) | (vector_load(at - 2) >= 0xE0) |
                                                (vector_load(at - 3) >= 0xF0));
    vector_flags below_90 = (vector_flags)((byte & 0x30) == 0);
    vector_flags below_a0 = (vector_flags)((byte & 0x20) == 0);
    vector_flags wrong = must_continue ^ (vector_flags)((byte & 0xC0) == 0x80);
    wrong |= (vector_flags)(((byte & 0xFE) == 0xC0) | (byte >= 0xF5));
    wrong |= (vector_flags)(before == 0xE0) & below_a0;  /* overlong */
    wrong |= (vector_flags)(before == 0xED) & ~below_a0; /* a surrogate */
    wrong |= (vector_flags)(before == 0xF0) & below_90;  /* overlong */
    wrong |= (vector_flags)(before == 0xF4) & ~below_90; /* past U+10FFFF */
    return vector_first(wrong) == VECTOR_SIZE;
}

/* How many bytes from `at` stand for themselves in a JSON string: no quote, backslash or control.
 * With `separators` it also stops where U+2028 or U+2029 may start. With `copy` it copies them
 * there, and up to VECTOR_SIZE bytes more. Inlined, so that neither choice costs a test. */
__attribute__((always_inline)) static inline size_t
vector_plain_run(const char *at, const char *end, bool separators, char *copy) {
    size_t run = 0, size = (size_t)(end - at);
    for (; run + VECTOR_SIZE + 2 <= size; run += VECTOR_SIZE) {
        vector bytes = vector_load(at + run);
        if (copy)
            memcpy(copy + run, &bytes, sizeof bytes);
        /* Flipping one bit moves the quote next to the controls, so that one test finds both. */
        vector_flags stops = (vector_flags)(((bytes ^ 2) <= ' ') | (bytes == '\\'));
        if (separators)
            stops |= (vector_flags)((bytes == 0xE2) & ((vector_load(at + run + 2) | 1) == 0xA9));
        size_t first = vector_first(stops);
        if (first < VECTOR_SIZE)
            return run + first;
    }
    for (; run < size; run++) {
        uint8_t byte = (uint8_t)at[run];
        if (byte < ' ' || byte == '"' || byte == '\\' || (separators && byte == 0xE2))
            break;
        if (copy)
            copy[run] = at[run];
    }
    return run;
}

#endif
