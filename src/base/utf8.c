/* utf8.c - how much of a text is valid. Vectors pass what is, and utf8proc finds where it ends. */
#include <tenon/tenon.h>
#include <utf8proc.h>

#include "base/vector.h"

enum { LOOK_BEHIND = 3, ASCII_STRIDE = 4 };

/* Skips whole characters from `at` until `stop` is reached or one is invalid. */
static size_t skip_characters(tenon_string text, size_t at, size_t stop) {
    while (at < stop) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = 1;
        if (text.data[at] & 0x80)
            size = utf8proc_iterate((const uint8_t *)text.data + at,
                                    (utf8proc_ssize_t)(text.size - at), &character);
        if (size < 0)
            break;
        at += (size_t)size;
    }
    return at;
}

size_t tenon_utf8_prefix(tenon_string text) {
    if (text.size < LOOK_BEHIND + VECTOR_SIZE)
        return skip_characters(text, 0, text.size);
    size_t at = skip_characters(text, 0, LOOK_BEHIND);
    if (at < LOOK_BEHIND)
        return at;

    while (at + VECTOR_SIZE <= text.size && vector_is_utf8(text.data + at)) {
        at += VECTOR_SIZE;
        /* Each stride starts on a byte that was passed: if it is ASCII, no character is open. */
        while (at + ASCII_STRIDE * VECTOR_SIZE <= text.size && !(text.data[at - 1] & 0x80) &&
               vector_is_ascii(text.data + at, ASCII_STRIDE))
            at += ASCII_STRIDE * VECTOR_SIZE;
    }

    /* The vectors may have ended inside a character, so go on from the start of the last one. */
    return skip_characters(text, tenon_utf8_start(text.data, at - 1), text.size);
}
