/* ascii.h - the words of HTTP and HTML, which ignore ASCII case and no other, in any locale. */
#ifndef TENON_WEB_ASCII_H
#define TENON_WEB_ASCII_H

#include <tenon/tenon.h>

#define WEB_SPACES " \t\n\f\r"

static inline bool web_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}

/* The size of the white space or no-break space that `text` starts with, or 0. */
static inline size_t web_blank_size(const char *text) {
    return web_is_space(text[0]) ? 1 : text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

static inline char web_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool web_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool web_is_letter(char c) {
    return web_lower(c) >= 'a' && web_lower(c) <= 'z';
}

static inline bool web_is_alphanumeric(char c) {
    return web_is_letter(c) || web_is_digit(c);
}

static inline tenon_string web_from(tenon_string text, size_t offset) {
    return (tenon_string){text.data + offset, text.size - offset};
}

static inline tenon_string web_trim(tenon_string text) {
    while (text.size && web_is_space(text.data[0]))
        text = web_from(text, 1);
    while (text.size && web_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

static inline bool web_equal(tenon_string one, tenon_string other) {
    if (one.size != other.size)
        return false;
    for (size_t i = 0; i < one.size; i++)
        if (web_lower(one.data[i]) != web_lower(other.data[i]))
            return false;
    return true;
}

static inline bool web_is(tenon_string text, const char *word) {
    return web_equal(text, tenon_string_of(word));
}

static inline bool web_starts_with(tenon_string text, const char *start) {
    return text.size >= strlen(start) && web_is((tenon_string){text.data, strlen(start)}, start);
}

/* Takes the next run of anything but `separators` off the front of `rest`. Empty at the end. */
static inline tenon_string web_next_word(const char **rest, const char *separators) {
    const char *start = *rest + strspn(*rest, separators);
    *rest = start + strcspn(start, separators);
    return (tenon_string){start, (size_t)(*rest - start)};
}

/* Whether `word` is among `words`, which have spaces between them. */
static inline bool web_is_among(tenon_string word, const char *words) {
    for (tenon_string next; (next = web_next_word(&words, WEB_SPACES)).size;)
        if (web_equal(word, next))
            return true;
    return false;
}

#endif
