#include "prefilter.h"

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

/* How well plain texts would serve: the longer and the fewer, the better. */
static size_t worth(const struct prefilter *texts) {
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; i < texts->count; i++)
        shortest = texts->sources[i].size < shortest ? texts->sources[i].size : shortest;
    return texts->count && shortest >= USEFUL_TEXT ? shortest * FILES_MAX_PREFILTERS / texts->count
                                                   : 0;
}

static void consider(struct prefilter *best, struct prefilter texts) {
    if (worth(&texts) > worth(best))
        *best = texts;
}

static bool repeats(char byte) {
    return byte && strchr("?*+{", byte);
}

static bool is_plain(const char *at) {
    return *at == '\\' ? is_punctuation(at[1]) : !strchr("^$.|?*+()[{}", *at);
}

/* The next three read a pattern that was confined whole. The last two return plain texts of which
 * every match holds one. */

static const char *pass_piece(const char *at) {
    if (*at == '{')
        return at + 1 + strspn(at + 1, "0123456789, ");
    if (*at == '[')
        while (*++at != ']')
            at += *at == '\\';
    for (at += 1 + (*at == '\\'); tenon_utf8_is_continuation(*at);)
        at++;
    return at;
}

static struct prefilter texts_of_choices(const char **at);

static struct prefilter texts_of_sequence(const char **at) {
    struct prefilter best = {0};
    for (const char *stretch = *at; **at && **at != '|' && **at != ')';) {
        if (**at == '(') {
            *at += strncmp(*at, "(?:", 3) ? 1 : 3;
            struct prefilter inner = texts_of_choices(at);
            stretch = ++*at;
            if (!repeats(**at))
                consider(&best, inner);
            continue;
        }
        bool plain = is_plain(*at);
        *at = pass_piece(*at);
        if (plain && !repeats(**at))
            consider(&best, (struct prefilter){{{stretch, (size_t)(*at - stretch)}}, .count = 1});
        else
            stretch = *at;
    }
    return best;
}

static struct prefilter texts_of_choices(const char **at) {
    struct prefilter all = texts_of_sequence(at);
    while (**at == '|') {
        ++*at;
        struct prefilter more = texts_of_sequence(at);
        if (!more.count || all.count + more.count > FILES_MAX_PREFILTERS)
            all.count = 0;
        for (size_t i = 0; all.count && i < more.count; i++)
            all.sources[all.count++] = more.sources[i];
    }
    return all;
}

struct prefilter files_derive_prefilter(tenon_string pattern, tenon_buffer *scratch) {
    for (const char *at = pattern.data; at < pattern.data + pattern.size;)
        if (!(at = confine_piece(at, scratch)))
            return (struct prefilter){0};

    struct prefilter texts = texts_of_choices(&(const char *){pattern.data});
    texts.plain = true;
    texts.any_case = strstr(pattern.data, "(?i)");
    if (texts.count)
        return texts;
    tenon_string confined = tenon_buffer_string(scratch);
    return (struct prefilter){{confined}, .count = confined.size > 0};
}

tenon_string files_quote(tenon_string text, tenon_buffer *out) {
    for (size_t i = 0; i < text.size; i++) {
        if (is_punctuation(text.data[i]))
            tenon_buffer_putc(out, '\\');
        tenon_buffer_putc(out, text.data[i]);
    }
    return tenon_buffer_string(out);
}
