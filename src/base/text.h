/* text.h - what the core asks of strings, beyond <tenon/text.h>. */
#ifndef TENON_BASE_TEXT_H
#define TENON_BASE_TEXT_H

#include <tenon/tenon.h>

static inline bool string_is_ascii(tenon_string text) {
    char all = 0;
    for (size_t i = 0; i < text.size; i++)
        all |= text.data[i];
    return !(all & 0x80);
}

/* Of valid UTF-8. */
static inline size_t string_count_characters(tenon_string text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += !tenon_utf8_is_continuation(text.data[i]);
    return count;
}

static inline tenon_string string_trim(tenon_string text) {
    while (text.size && tenon_ascii_is_blank(*text.data))
        text = (tenon_string){text.data + 1, text.size - 1};
    while (text.size && tenon_ascii_is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* For utf8proc, which then takes a no-break space for a plain one. */
static inline int32_t plain_space(int32_t character, void *unused) {
    (void)unused;
    return character == 0xa0 || character == 0x2007 || character == 0x202f ? ' ' : character;
}

#endif
