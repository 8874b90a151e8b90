#include "prose.h"

#include "bytes/bytes.h"

#include <stdio.h>

static void repeat(tenon_buffer *out, char byte, size_t count) {
    while (count--)
        tenon_buffer_putc(out, byte);
}

static void settle_code(struct prose *prose) {
    if (!prose->code->size)
        return;
    tenon_string code = tenon_buffer_string(prose->code);
    size_t ticks = bytes_longest_run(code, '`') + 1;
    repeat(prose->out, '`', ticks);
    repeat(prose->out, ' ', ticks > 1);
    for (size_t i = 0; i < code.size; i++) {
        repeat(prose->out, '\\', code.data[i] == '|' && prose->within == PROSE_CELL);
        tenon_buffer_putc(prose->out, code.data[i]);
    }
    repeat(prose->out, ' ', ticks > 1);
    repeat(prose->out, '`', ticks);
    prose->code->size = 0;
}

static void end_span(struct prose *prose) {
    settle_code(prose);
    prose->last_closer = prose->spans[--prose->spans_begun].closer;
    tenon_buffer_puts(prose->out, prose->last_closer);
    prose->last_closed = prose->out->size;
}

void markdown_prose_settle(struct prose *prose) {
    settle_code(prose);
    while (prose->spans_begun)
        end_span(prose);
}

/* On a blank line, only the levels that go on across it are shown. */
static void write_margin(struct prose *prose, bool blank) {
    if (prose->out->size > PROSE_MAX_SIZE)
        return;
    size_t spaces = 0;
    for (size_t i = 0; i < prose->level_count && (!blank || prose->levels[i].begun); i++) {
        struct prose_level *level = &prose->levels[i];
        size_t width = strlen(level->marker);
        if (!level->begun || level->marker[0] == '>') {
            repeat(prose->out, ' ', spaces);
            tenon_buffer_append(prose->out, level->marker, width - 1);
            spaces = 1;
        } else {
            spaces += width;
        }
        level->begun = true;
    }
    repeat(prose->out, ' ', blank ? 0 : spaces);
}

static bool marker_is_owed(const struct prose *prose) {
    return prose->level_count && !prose->levels[prose->level_count - 1].begun;
}

static void start_line(struct prose *prose, enum markdown_prose_gap gap) {
    markdown_prose_settle(prose);
    if (prose->out->size) {
        tenon_buffer_puts(prose->out, gap == PROSE_HARD_BREAK ? "  \n" : "\n");
        if (gap == PROSE_BLANK_LINE) {
            write_margin(prose, true);
            tenon_buffer_putc(prose->out, '\n');
        }
    }
    write_margin(prose, false);
    prose->line_start = prose->out->size;
}

static void pay_gap(struct prose *prose, bool as_code) {
    enum markdown_prose_gap gap = prose->gap;
    prose->gap = PROSE_NO_GAP;
    bool line_is_empty = prose->out->size == prose->line_start && !prose->code->size;

    if (prose->within == PROSE_CELL && gap > PROSE_SPACE && !line_is_empty) {
        markdown_prose_settle(prose);
        tenon_buffer_puts(prose->out, "<br>");
    } else if (prose->within != PROSE_CELL && (gap > PROSE_SPACE || marker_is_owed(prose))) {
        start_line(prose, gap);
    } else if (gap && !line_is_empty) {
        if (!as_code)
            settle_code(prose);
        tenon_buffer_putc(prose->code->size ? prose->code : prose->out, ' ');
    }
}

static void write_opener(tenon_buffer *out, const char *opener) {
    if (opener[0] == '[' && out->size && out->data[out->size - 1] == '!') {
        out->data[out->size - 1] = '\\'; /* or the link would be an image */
        tenon_buffer_putc(out, '!');
    }
    tenon_buffer_puts(out, opener);
}

/* Pays all that is owed, since content follows. */
static void begin_content(struct prose *prose, bool as_code) {
    bool opens_span = prose->spans_begun < prose->span_count;
    pay_gap(prose, as_code && !opens_span);
    if (!as_code || opens_span)
        settle_code(prose);

    for (; prose->spans_begun < prose->span_count; prose->spans_begun++) {
        const struct prose_span *span = &prose->spans[prose->spans_begun];
        /* **a****b** would not read as bold, so a span carries on where its like just ended. */
        if (!prose->out->failed && prose->last_closer && prose->last_closed == prose->out->size &&
            strcmp(prose->last_closer, span->opener) == 0 && span->opener[0] != '"')
            prose->out->size -= strlen(span->opener);
        else
            write_opener(prose->out, span->opener);
        prose->last_closer = NULL;
    }
}

void markdown_prose_gap(struct prose *prose, enum markdown_prose_gap gap) {
    if (prose->within != PROSE_CELL && marker_is_owed(prose))
        return; /* what comes before a level was settled on entering it */
    if (prose->within == PROSE_HEADING)
        gap = PROSE_SPACE;
    else if (gap == PROSE_HARD_BREAK && prose->gap == PROSE_HARD_BREAK)
        gap = PROSE_BLANK_LINE;
    if (gap > prose->gap)
        prose->gap = gap;
}

bool markdown_prose_is_in_link(const struct prose *prose) {
    for (size_t i = 0; i < prose->span_count; i++)
        if (prose->spans[i].closer[0] == ']')
            return true;
    return false;
}

static bool follows_space(const struct prose *prose) {
    return !prose->out->size || words_is_space(prose->out->data[prose->out->size - 1]);
}

/* The index of the character that would make `word` start a block, or its size. */
static size_t block_mark(tenon_string word) {
    size_t digits = strspn(word.data, "0123456789");
    if (digits && digits + 1 == word.size && strchr(".)", word.data[digits]))
        return digits;
    const char *label_end = word.data[0] == '[' ? strchr(word.data, ']') : NULL;
    bool starts_block = (label_end && label_end[1] == ':') || word.data[0] == '>' ||
                        strspn(word.data, "#") == word.size ||
                        strspn(word.data, "-") == word.size || tenon_string_is(word, "*") ||
                        strspn(word.data, "=") == word.size || tenon_string_is(word, "+");
    return starts_block ? 0 : word.size;
}

/* Backslashes are noise to a reader, so one goes only where Markdown could mistake the text. At
 * the end of `word` stands a space, or a NUL where anything may follow. */
static bool needs_escape(const struct prose *prose, tenon_string word, size_t i) {
    const char *at = word.data + i;
    switch (*at) {
    case '`': return true;
    case '*': return word.size > 1 || !at[1] || !follows_space(prose);
    case '_': return !i || !words_is_alphanumeric(at[-1]) || !words_is_alphanumeric(at[1]);
    case '~': return i || at[1] == '~' || !follows_space(prose);
    case '\\': return !words_is_alphanumeric(at[1]);
    case '<': return tenon_ascii_is_letter(at[1]) || at[1] == '/' || at[1] == '!' || at[1] == '?';
    case '[': return markdown_prose_is_in_link(prose);
    case ']': return markdown_prose_is_in_link(prose) || at[1] == '(';
    case '#': return prose->within == PROSE_HEADING && !i && strspn(at, "#") == word.size;
    case '|': return prose->within == PROSE_CELL;
    case '&': {
        size_t end = 1 + (at[1] == '#');
        while (words_is_alphanumeric(at[end]))
            end++;
        return end > 2 && at[end] == ';';
    }
    default: return false;
    }
}

static void write_word(struct prose *prose, tenon_string word) {
    begin_content(prose, prose->code_depth > 0);
    if (prose->code_depth) {
        tenon_buffer_append(prose->code, word.data, word.size);
        return;
    }
    bool starts_line = prose->within == PROSE_BLOCKS && prose->out->size == prose->line_start;
    size_t mark = starts_line ? block_mark(word) : word.size, written = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (i == mark || needs_escape(prose, word, i)) {
            tenon_buffer_append(prose->out, word.data + written, i - written);
            tenon_buffer_putc(prose->out, '\\');
            written = i;
        }
    }
    tenon_buffer_append(prose->out, word.data + written, word.size - written);
}

void markdown_prose_text(struct prose *prose, const char *text) {
    while (*text && !prose->out->failed) {
        size_t size = prose_blank_size(text);
        if (size) {
            if (!prose->code_depth)
                settle_code(prose);
            markdown_prose_gap(prose, PROSE_SPACE);
        } else {
            while (text[size] && !prose_blank_size(text + size))
                size++;
            write_word(prose, (tenon_string){text, size});
        }
        text += size;
    }
}

void markdown_prose_markup(struct prose *prose, tenon_string markup) {
    begin_content(prose, false);
    for (const char *end; (end = memchr(markup.data, '\n', markup.size));) {
        tenon_buffer_append(prose->out, markup.data, (size_t)(end + 1 - markup.data));
        markup = words_from(markup, (size_t)(end + 1 - markup.data));
        write_margin(prose, markup.size && markup.data[0] == '\n');
    }
    tenon_buffer_append(prose->out, markup.data, markup.size);
}

void markdown_prose_code_block(struct prose *prose, tenon_string code, tenon_string language) {
    size_t longest = bytes_longest_run(code, '`'), ticks = longest < 3 ? 3 : longest + 1;
    size_t span_count = prose->span_count;
    markdown_prose_settle(prose);
    prose->span_count = 0; /* no span can hold a block */

    markdown_prose_gap(prose, PROSE_BLANK_LINE);
    begin_content(prose, false);
    repeat(prose->out, '`', ticks);
    tenon_buffer_append(prose->out, language.data, language.size);
    markdown_prose_gap(prose, PROSE_NEW_LINE);
    markdown_prose_markup(prose, code);
    start_line(prose, PROSE_NEW_LINE);
    repeat(prose->out, '`', ticks);
    markdown_prose_gap(prose, PROSE_BLANK_LINE);
    prose->span_count = span_count;
}

bool markdown_prose_enter(struct prose *prose, const char *marker) {
    if (prose->within != PROSE_BLOCKS || prose->level_count == TENON_COUNT(prose->levels))
        return false;
    struct prose_level *level = &prose->levels[prose->level_count++];
    snprintf(level->marker, sizeof level->marker, "%s", marker);
    level->begun = false;
    return true;
}

void markdown_prose_leave(struct prose *prose) {
    prose->level_count--;
}

bool markdown_prose_open(struct prose *prose, const char *opener, const char *closer) {
    for (size_t i = 0; i < prose->span_count; i++)
        if (strcmp(prose->spans[i].opener, opener) == 0)
            return false;
    if (prose->span_count == TENON_COUNT(prose->spans))
        return false;
    prose->spans[prose->span_count++] = (struct prose_span){opener, closer};
    return true;
}

void markdown_prose_close(struct prose *prose) {
    if (prose->spans_begun == prose->span_count--)
        end_span(prose);
}

void markdown_prose_bar(struct prose *prose) {
    markdown_prose_settle(prose);
    if (prose->within != PROSE_CELL)
        start_line(prose, prose->gap);
    else if (prose->out->size > prose->line_start)
        tenon_buffer_putc(prose->out, ' ');
    tenon_buffer_puts(prose->out, "| ");
    prose->line_start = prose->out->size;
    prose->within = PROSE_CELL;
    prose->gap = PROSE_NO_GAP;
}

void markdown_prose_end_row(struct prose *prose) {
    markdown_prose_bar(prose);
    if (!prose->out->failed)
        prose->out->size--; /* no cell follows this bar */
    prose->within = PROSE_BLOCKS;
    prose->gap = PROSE_NEW_LINE;
}
