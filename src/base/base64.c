/* base64.c - RFC 4648's base64: padded, and on one line. */
#include "base/base64.h"

#include "base/vector.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Only for what is known to be a digit. */
static uint32_t value_of(char digit) {
    // clang-format off
    static const uint8_t values[128] = {
        ['+'] = 62, ['/'] = 63, ['0'] = 52, 53, 54, 55, 56, 57, 58, 59, 60, 61,
        ['A'] = 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
                21, 22, 23, 24, 25,
        ['a'] = 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46,
                47, 48, 49, 50, 51,
    };
    // clang-format on
    return values[(uint8_t)digit];
}

static inline void encode_group(char *to, const uint8_t *from) {
    uint32_t bits = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
    to[0] = digits[bits >> 18];
    to[1] = digits[bits >> 12 & 63];
    to[2] = digits[bits >> 6 & 63];
    to[3] = digits[bits & 63];
}

/* Four groups at once, each in a little-endian lane. It reads one byte past them. */
static inline void encode_four_groups(char *to, const uint8_t *from) {
    typedef uint32_t lanes __attribute__((vector_size(VECTOR_SIZE)));
    uint32_t groups[4];
    for (size_t i = 0; i < 4; i++)
        memcpy(&groups[i], from + 3 * i, sizeof *groups);
    lanes bits = {groups[0], groups[1], groups[2], groups[3]};
    vector values =
        (vector)((bits >> 2 & 0x3f) | (bits << 12 & 0x3000) | (bits >> 4 & 0xf00) |
                 (bits << 10 & 0x3c0000) | (bits >> 6 & 0x30000) | (bits << 8 & 0x3f000000));
    /* From one range of digits to the next: A-Z, a-z, 0-9, + and /. */
    vector_flags small = (vector_flags)values;
    vector text = values + 'A' + ((vector)(small > 25) & ('a' - 'Z' - 1)) -
                  ((vector)(small > 51) & ('z' + 1 - '0')) -
                  ((vector)(small > 61) & ('9' + 1 - '+')) +
                  ((vector)(small > 62) & ('/' - '+' - 1));
    memcpy(to, &text, sizeof text);
}

static inline void decode_group(char *to, const char *from) {
    uint32_t bits = value_of(from[0]) << 18 | value_of(from[1]) << 12 | value_of(from[2]) << 6 |
                    value_of(from[3]);
    to[0] = (char)(bits >> 16);
    to[1] = (char)(bits >> 8);
    to[2] = (char)bits;
}

void tenon_base64_encode(tenon_buffer *out, tenon_string bytes) {
    size_t size = (bytes.size + 2) / 3 * 4, left = bytes.size;
    char *to = tenon_buffer_reserve(out, size);
    if (!to)
        return;
    const uint8_t *from = (const uint8_t *)bytes.data;
    for (; left > 12; left -= 12, from += 12, to += VECTOR_SIZE)
        encode_four_groups(to, from);
    for (; left >= 3; left -= 3, from += 3, to += 4)
        encode_group(to, from);
    if (left) {
        encode_group(to, (const uint8_t[3]){from[0], left == 2 ? from[1] : 0});
        memset(to + left + 1, '=', 3 - left);
    }
    out->size += size;
}

static inline vector find_digits(vector bytes) {
    return (vector)((vector)((bytes | 0x20) - 'a') <= 'z' - 'a') |
           (vector)((vector)(bytes - '/') <= '9' - '/') | (vector)(bytes == '+');
}

static size_t padding_of(tenon_string text) {
    if (text.size < 2 || text.data[text.size - 1] != '=')
        return 0;
    return text.data[text.size - 2] == '=' ? 2 : 1;
}

bool tenon_is_base64(tenon_string text) {
    size_t size = text.size - padding_of(text), at = 0;
    vector all = ~(vector){0};
    for (; at + VECTOR_SIZE <= size; at += VECTOR_SIZE)
        all &= find_digits(vector_load(text.data + at));
    if (vector_bits((vector_flags)~all) || text.size % 4)
        return false;
    while (at < size && memchr(digits, text.data[at], sizeof digits - 1))
        at++;
    return at == size;
}

bool tenon_base64_decode(tenon_buffer *out, tenon_string text) {
    size_t size = text.size / 4 * 3, padding = padding_of(text);
    char *to = tenon_is_base64(text) ? tenon_buffer_reserve(out, size) : NULL;
    if (!to)
        return false;
    for (size_t at = 0; at < text.size; at += 4, to += 3)
        decode_group(to, text.data + at);
    /* Padding reads as zero, so a spare bit that is set shows in the byte after the last. */
    if (padding && *(to - padding))
        return false;
    out->size += size - padding;
    return true;
}
