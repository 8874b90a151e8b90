/* dfa.c - rewriting a pattern for PCRE2's DFA matcher, item by item as PCRE2 itself splits it.
 *
 * That matcher follows every way through a pattern at once, but it starts afresh at each character,
 * and keeps x+ apart by how many it has seen. So the pattern gets a leading .*, and x+ becomes xx*.
 */
#include "dfa.h"

struct rewriter {
    tenon_string source;
    tenon_buffer text;
    size_t done; /* bytes of the source */
    bool has_begun, has_unbounded_repeat;
    size_t depth, lookaround; /* of groups; that of the outermost open lookaround, or 0 */
};

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static bool open_group(struct rewriter *rewriter, const char *item) {
    if (item[1] == '*')
        return false;
    const char *kind = item[1] == '?' ? item + 2 : ":";
    const char *after_options = kind + strspn(kind, "ims-");
    if (*after_options == ')')
        return true;
    rewriter->depth++;
    const char *sign = kind + (*kind == '<');
    bool looks = *sign == '=' || *sign == '!';
    if (looks && !rewriter->lookaround)
        rewriter->lookaround = rewriter->depth;
    return looks || *after_options == ':' || (*kind == '<' && *sign != '*') ||
           starts_with(kind, "P<");
}

/* How much of an item comes before its quantifier. */
static size_t atom_size(tenon_string item) {
    const char *at = item.data, *end = at + item.size;
    if (*at == '[') {
        while (end > at && end[-1] != ']')
            end--;
        return (size_t)(end - at);
    }
    if (*at++ == '\\' && strchr("opPx", *at++) && *at == '{')
        at += strcspn(at, "}");
    while (at < end && !strchr("*+?{", *at))
        at++;
    return (size_t)(at - item.data);
}

static bool put_item(struct rewriter *rewriter, tenon_string item) {
    tenon_buffer *text = &rewriter->text;
    if (*item.data == '(') {
        tenon_buffer_append(text, item.data, item.size);
        return open_group(rewriter, item.data);
    }
    if (*item.data == '\\' && strchr("cgGkKN123456789", item.data[1]))
        return false;

    tenon_string atom = {item.data, atom_size(item)};
    const char *repeat = item.data + atom.size, *end = item.data + item.size;
    if (end - repeat > 1 && end[-1] == '+')
        return false; /* possessive */
    size_t least = *repeat == '{' ? 1 + strspn(repeat + 1, "0123456789") : 0;
    bool unbounded =
        repeat < end && (*repeat == '*' || *repeat == '+' || starts_with(repeat + least, ",}"));
    if (unbounded && rewriter->lookaround)
        return false;
    rewriter->has_unbounded_repeat |= unbounded;

    if (*item.data == ')' && rewriter->depth-- == rewriter->lookaround)
        rewriter->lookaround = 0;
    if (!unbounded || *item.data == ')' || *repeat == '*') {
        tenon_buffer_append(text, item.data, item.size);
        return true;
    }
    tenon_buffer_append(text, atom.data, atom.size);
    tenon_buffer_printf(text, "%.*s}", least ? (int)least : 2, least ? repeat : "{1");
    tenon_buffer_append(text, atom.data, atom.size);
    tenon_buffer_putc(text, '*');
    return true;
}

static int visit_item(pcre2_callout_enumerate_block *block, void *data) {
    struct rewriter *rewriter = data;
    size_t at = block->pattern_position, size = block->next_item_length;
    if (!rewriter->has_begun) { /* Settings such as (*UCP) are no items, and must stay first. */
        tenon_buffer_append(&rewriter->text, rewriter->source.data, at);
        tenon_buffer_puts(&rewriter->text, "(?s).*(?C)(?-s)(?:");
        rewriter->done = at;
        rewriter->has_begun = true;
    }
    if (at < rewriter->done || !size) /* The items of a counted group come again. */
        return 0;
    tenon_buffer_append(&rewriter->text, rewriter->source.data + rewriter->done,
                        at - rewriter->done);
    rewriter->done = at + size;
    return !put_item(rewriter, (tenon_string){rewriter->source.data + at, size});
}

/* Whether it may hold what changes how its items read, or what they mean. */
static bool is_unusual(tenon_string source) {
    static const char *const signs[] = {"\\Q", "\\E", "(?#", "(?C", "(?x", "(*NOTEMPTY"};
    for (size_t i = 0; i < TENON_COUNT(signs); i++)
        if (strstr(source.data, signs[i]))
            return true;
    return strlen(source.data) != source.size;
}

pcre2_code *files_compile_dfa(const struct pattern *pattern, const pcre2_code *items, int *error) {
    struct rewriter rewriter = {.source = pattern->source};
    pcre2_code *code = NULL;
    if (!is_unusual(pattern->source) && !pcre2_callout_enumerate(items, visit_item, &rewriter) &&
        rewriter.has_unbounded_repeat) {
        tenon_buffer_printf(&rewriter.text, "%s)", pattern->source.data + rewriter.done);
        size_t offset;
        *error = PCRE2_ERROR_HEAP_FAILED;
        if (!rewriter.text.failed)
            code = pcre2_compile((PCRE2_SPTR)rewriter.text.data, rewriter.text.size,
                                 pattern->options | PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS |
                                     PCRE2_NO_START_OPTIMIZE,
                                 error, &offset, NULL);
    }
    tenon_buffer_free(&rewriter.text);
    return code;
}
