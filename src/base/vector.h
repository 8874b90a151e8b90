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

/* The top bit of each byte, the first byte's being the lowest. */
static inline unsigned vector_bits(vector_flags flags) {
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(flags);
#else
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte must be the lowest");
    uint64_t halves[2], tops = 0x8080808080808080, gather = 0x0002040810204081;
    memcpy(halves, &flags, sizeof halves);
    return (unsigned)((halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8);
#endif
}

static inline bool vector_is_ascii(const char *at, size_t vectors) {
    vector all = {0};
    for (size_t i = 0; i < vectors; i++)
        all |= vector_load(at + i * VECTOR_SIZE);
    return !vector_bits((vector_flags)all);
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
    return !vector_bits(wrong);
}

/* What ends a run of bytes that stand for themselves in a JSON string. A quote, a backslash and a
 * control always do. The functions that take this are inlined, so that it costs no test. */
enum run_end { AT_ESCAPE, AT_SEPARATOR_TOO, AT_NON_ASCII_TOO };

#define VECTOR_INLINE __attribute__((always_inline)) static inline

/* A bit for each byte that ends a run. For U+2028 and U+2029 it reads two bytes more. */
VECTOR_INLINE unsigned vector_run_ends(const char *at, enum run_end end) {
    vector bytes = vector_load(at);
    /* Flipping one bit moves the quote next to the controls, so that one test finds both. */
    vector_flags ends = (vector_flags)(((bytes ^ 2) <= ' ') | (bytes == '\\'));
    if (end == AT_SEPARATOR_TOO)
        ends |= (vector_flags)((bytes == 0xE2) & ((vector_load(at + 2) | 1) == 0xA9));
    return vector_bits(end == AT_NON_ASCII_TOO ? ends | (vector_flags)bytes : ends);
}

/* The length of the run at `at`; it may end early, at any byte 0xE2. With `copy` it is copied
 * there, with up to VECTOR_SIZE bytes more. */
VECTOR_INLINE size_t vector_run(const char *at, const char *limit, enum run_end end, char *copy) {
    size_t run = 0, size = (size_t)(limit - at);
    for (; run + VECTOR_SIZE + 2 <= size; run += VECTOR_SIZE) {
        if (copy)
            memcpy(copy + run, at + run, VECTOR_SIZE);
        unsigned ends = vector_run_ends(at + run, end);
        if (ends)
            return run + (size_t)__builtin_ctz(ends);
    }
    for (; run < size; run++) {
        uint8_t byte = (uint8_t)at[run];
        if ((byte ^ 2) <= ' ' || byte == '\\' || (end == AT_SEPARATOR_TOO && byte == 0xE2) ||
            (end == AT_NON_ASCII_TOO && byte >= 0x80))
            break;
        if (copy)
            copy[run] = at[run];
    }
    return run;
}

/* In source code runs are short, so their ends are found a block at a time and kept. Starts as {0}.
 */
enum { VECTOR_BLOCK = 4 * VECTOR_SIZE };
struct run_ends {
    uintptr_t block;
    uint64_t bits;
};

/* vector_run for one run after another of a text. It copies up to VECTOR_BLOCK bytes more. */
VECTOR_INLINE size_t vector_next_run(struct run_ends *known, const char *at, const char *limit,
                                     enum run_end end, char *copy) {
    size_t run = 0;
    while (limit - (at + run) >= VECTOR_BLOCK + 2) {
        size_t passed = (uintptr_t)(at + run) - known->block;
        if (passed >= VECTOR_BLOCK) {
            *known = (struct run_ends){(uintptr_t)(at + run), 0};
#pragma GCC unroll 4
            for (int i = 0; i < VECTOR_BLOCK; i += VECTOR_SIZE)
                known->bits |= (uint64_t)vector_run_ends(at + run + i, end) << i;
            passed = 0;
        }
        memcpy(copy + run, at + run, VECTOR_BLOCK);
        if (known->bits >> passed)
            return run + (size_t)__builtin_ctzll(known->bits >> passed);
        run += VECTOR_BLOCK - passed;
    }
    return run + vector_run(at + run, limit, end, copy + run);
}

#endif
