#include "finder.h"

#include <ctype.h>

/* Shorter text is in too many lines to be worth finding alone. */
enum { USEFUL_TEXT = 3 };

static bool is_punctuation(char byte) {
    return byte >= ' ' && byte < 0x7f && !isalnum((unsigned char)byte);
}

static bool is_control(char byte) {
    return (unsigned char)byte < ' ';
}

/* Each of these three copies one piece and returns what follows it, or NULL if it is not sure. */

static const char *confine_escape(const char *at, tenon_buffer *out) {
    if (at[1] == 's')
        tenon_buffer_puts(out, "[^\\S\\n]");
    else if (at[1] == 'W' || at[1] == 'D')
        tenon_buffer_printf(out, "[^\\%c\\n]", at[1] | 0x20);
    else if (is_punctuation(at[1]) || (at[1] && strchr("bBdhStw", at[1])))
        tenon_buffer_append(out, at, 2);
    else
        return NULL;
    return at + 2;
}

static const char *confine_class(const char *at, tenon_buffer *out) {
    bool negated = at[1] == '^';
    const char *first = at + 1 + negated, *end = first;
    for (; *end != ']'; end++) {
        if (is_control(*end) || *end == '[')
            return NULL;
        if (*end == '\\' && !is_punctuation(*++end) &&
            (!*end || !strchr(negated ? "dwsnrt" : "dw", *end)))
            return NULL;
    }
    if (end == first || (negated && *first == '-'))
        return NULL;
    tenon_buffer_puts(out, negated ? "[^\\n" : "[");
    tenon_buffer_append(out, first, (size_t)(end - first) + 1);
    return end + 1;
}

static const char *confine_piece(const char *at, tenon_buffer *out) {
    if (*at == '\\')
        return confine_escape(at, out);
    if (*at == '[')
        return confine_class(at, out);

    bool possessive = strchr("*+?}", *at) && at[1] == '+';
    bool special =
        *at == '(' && (at[1] == '*' || (at[1] == '?' && at[2] != ':' && strncmp(at, "(?i)", 4)));
    if (is_control(*at) || possessive || special)
        return NULL;
    if (*at == '$')
        tenon_buffer_puts(out, "(?=\\r?$)");
    else
        tenon_buffer_putc(out, *at);
    return at + 1;
}

/* The longest stretch of plain text that every match holds, gathered piece by piece. */
struct needle {
    tenon_string longest;
    const char *start, *last; /* of the present stretch, and of its last character */
    int depth;
    bool in_count, optional;
};

static void end_stretch(struct needle *needle, const char *end) {
    if (needle->start && (size_t)(end - needle->start) > needle->longest.size)
        needle->longest = (tenon_string){needle->start, (size_t)(end - needle->start)};
    needle->start = NULL;
}

static void note_piece(struct needle *needle, const char *at) {
    needle->in_count = *at == '{' || (needle->in_count && strchr("0123456789, ", *at));
    bool plain = *at == '\\' ? is_punctuation(at[1]) : !strchr("^$.|?*+()[{}", *at);
    if (plain && !needle->depth && !needle->in_count) {
        needle->start = needle->start ? needle->start : at;
        needle->last = (*at & 0xc0) == 0x80 ? needle->last : at;
        return;
    }
    end_stretch(needle, strchr("?*+{", *at) ? needle->last : at);
    needle->depth += (*at == '(') - (*at == ')');
    needle->optional |= *at == '|' && !needle->depth;
}

struct finder files_derive_finder(tenon_string pattern, tenon_buffer *scratch) {
    struct needle needle = {0};
    const char *end = pattern.data + pattern.size;
    for (const char *at = pattern.data, *next; at < end; at = next) {
        if (!(next = confine_piece(at, scratch)))
            return (struct finder){0};
        note_piece(&needle, at);
    }
    end_stretch(&needle, end);
    if (!needle.optional && needle.longest.size >= USEFUL_TEXT)
        return (struct finder){needle.longest, true, strstr(pattern.data, "(?i)")};
    return (struct finder){.source = tenon_buffer_string(scratch)};
}

tenon_string files_quote(tenon_string text, tenon_buffer *out) {
    for (size_t i = 0; i < text.size; i++) {
        if (is_punctuation(text.data[i]))
            tenon_buffer_putc(out, '\\');
        tenon_buffer_putc(out, text.data[i]);
    }
    return tenon_buffer_string(out);
}
