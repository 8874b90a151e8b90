/* convert.c - WTF-8 to UTF-16 and back. The system's own calls replace lone surrogates. */
#include "os/windows/convert.h"

#include <stdlib.h>

/* Takes one character from the start of `text`, or returns -1. */
static int32_t take_character(tenon_string *text) {
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text->data;
    size_t size = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (!size || size > text->size || lead > 0xf4)
        return -1;
    int32_t character = size == 1 ? lead : lead & (0x7f >> size);
    for (size_t i = 1; i < size; i++) {
        if (!tenon_utf8_is_continuation(text->data[i]))
            return -1;
        character = character << 6 | (text->data[i] & 0x3f);
    }
    *text = (tenon_string){text->data + size, text->size - size};
    return character < least[size] || character > 0x10ffff ? -1 : character;
}

int tenon_text_to_wide(tenon_string text, wchar_t *wide, size_t room) {
    size_t count = 0;
    while (text.size) {
        int32_t character = take_character(&text);
        /* Two halves that make a pair would be a second spelling of its character. */
        if (character < 0 || (count && IS_SURROGATE_PAIR(wide[count - 1], character)))
            return EILSEQ;
        if (count + 1 + (character > 0xffff) >= room)
            return ENAMETOOLONG;
        if (character > 0xffff) {
            wide[count++] = (wchar_t)(0xd800 + ((character - 0x10000) >> 10));
            character = 0xdc00 + (character & 0x3ff);
        }
        wide[count++] = (wchar_t)character;
    }
    wide[count] = L'\0';
    return 0;
}

int tenon_text_from_wide(const wchar_t *wide, size_t count, char *text, size_t room) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t used = 0;
    for (size_t at = 0; at < count; at++) {
        uint32_t character = wide[at];
        if (at + 1 < count && IS_SURROGATE_PAIR(wide[at], wide[at + 1]))
            character = 0x10000 + ((character & 0x3ff) << 10) + (wide[++at] & 0x3ff);
        size_t size = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
        if (used + size >= room)
            return ENAMETOOLONG;
        for (size_t i = size - 1; i > 0; i--, character >>= 6)
            text[used + i] = (char)(0x80 | (character & 0x3f));
        text[used] = (char)(leads[size] | character);
        used += size;
    }
    text[used] = '\0';
    return 0;
}

wchar_t *tenon_wide_create(tenon_string text) {
    wchar_t *wide = calloc(text.size + 1, sizeof *wide);
    int error = wide ? tenon_text_to_wide(text, wide, text.size + 1) : ENOMEM;
    if (!error)
        return wide;
    free(wide);
    errno = error;
    return NULL;
}

void tenon_buffer_wide(tenon_buffer *out, const wchar_t *wide, size_t count) {
    /* Text may hold NUL, as a block of variables does, so it goes one piece at a time. */
    for (size_t at = 0, size; at < count; at += size + 1) {
        size = wcsnlen(wide + at, count - at);
        char *end = tenon_buffer_reserve(out, 3 * size + 1);
        if (end && !tenon_text_from_wide(wide + at, size, end, 3 * size + 1))
            out->size += strlen(end) + (at + size < count);
    }
}
