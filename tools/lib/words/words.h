/* words.h - the words of HTTP and HTML, which white space parts and whose ASCII case is ignored. */
#ifndef TENON_LIB_WORDS_H
#define TENON_LIB_WORDS_H

#include <tenon/tenon.h>

#define WORDS_SPACES " \t\n\f\r"

static inline bool words_is_space(char c) {
    return tenon_ascii_is_blank(c) || c == '\f';
}

static inline bool words_is_alphanumeric(char c) {
    return tenon_ascii_is_letter(c) || tenon_ascii_is_digit(c);
}

static inline tenon_string words_from(tenon_string text, size_t offset) {
    return (tenon_string){text.data + offset, text.size - offset};
}

static inline tenon_string words_trim(tenon_string text) {
    while (text.size && words_is_space(text.data[0]))
        text = words_from(text, 1);
    while (text.size && words_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

static inline bool words_equal(tenon_string one, tenon_string other) {
    return one.size == other.size && !tenon_ascii_compare(one.data, other.data, one.size);
}

/* Takes the next run of anything but `separators` off the front of `rest`. Empty at the end. */
static inline tenon_string words_next(const char **rest, const char *separators) {
    const char *start = *rest + strspn(*rest, separators);
    *rest = start + strcspn(start, separators);
    return (tenon_string){start, (size_t)(*rest - start)};
}

/* Whether `word` is among `words`, which have spaces between them. */
static inline bool words_contain(const char *words, tenon_string word) {
    for (tenon_string next; (next = words_next(&words, " ")).size;)
        if (words_equal(word, next))
            return true;
    return false;
}

/* The charset parameter of a Content-Type, or nothing. */
static inline tenon_string words_charset_parameter(const char *content_type) {
    static const char separators[] = WORDS_SPACES ";,=\"'";
    for (tenon_string word; (word = words_next(&content_type, separators)).size;)
        if (tenon_ascii_is(word, "charset"))
            return words_next(&content_type, separators);
    return tenon_string_of("");
}

#endif
