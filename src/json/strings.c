#include "json/strings.h"

#include <utf8proc.h>

#include "base/vector.h"

const char *tenon_json_string_end(const char *at, const char *end, bool *escaped) {
    while (at < end) {
        if (*escaped) {
            *escaped = false;
            at++;
        }
        at += vector_run(at, end, AT_ESCAPE, NULL);
        if (at == end || *at == '"')
            break;
        *escaped = *at++ == '\\';
    }
    return at;
}

/* The code unit of a \uXXXX at `at`, or -1. */
static int32_t read_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        int digit = tenon_ascii_hex_value(at[i]);
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

/* Decodes one \uXXXX or a pair of surrogates, and returns how many bytes that was, or 0. */
static size_t read_character(const char *at, const char *end, int32_t *character) {
    int32_t high = *character = read_unit(at, end);
    if (high < 0xD800 || high > 0xDFFF)
        return high < 0 ? 0 : 6;
    int32_t low = read_unit(at + 6, end);
    if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return 0;
    *character = 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    return 12;
}

const char *tenon_json_string_decode(const char *at, const char *end, tenon_buffer *out) {
    static const char unescaped[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    const char *start = at;
    char *to = tenon_buffer_reserve(out, (size_t)(end - at) + VECTOR_BLOCK);
    if (!to)
        return NULL;

    for (struct run_ends known = {0};;) {
        size_t run = vector_next_run(&known, at, end, AT_ESCAPE, to);
        at += run, to += run;
        if (end - at < 2 || *at != '\\')
            break;
        if (unescaped[(uint8_t)at[1]]) {
            *to++ = unescaped[(uint8_t)at[1]];
            at += 2;
            continue;
        }
        int32_t character;
        size_t size = read_character(at, end, &character);
        if (!size)
            return NULL;
        to += utf8proc_encode_char(character, (uint8_t *)to);
        at += size;
    }

    tenon_string raw = {start, (size_t)(at - start)};
    if (at == end || *at != '"' || tenon_utf8_prefix(raw) != raw.size)
        return NULL;
    out->size = (size_t)(to - out->data);
    return at;
}
