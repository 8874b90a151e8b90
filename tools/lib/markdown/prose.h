/* prose.h - writes Markdown, and knows nothing of HTML.
 *
 * Breaks, spaces, list markers and the marks that open a span are only owed until some content
 * follows them. So empty elements leave nothing behind, spaces land outside of emphasis, and
 * one pass is enough.
 */
#ifndef TENON_MARKDOWN_PROSE_H
#define TENON_MARKDOWN_PROSE_H

#include "words/words.h"

/* Margins and long links multiply a page. What is written past this size is not to be used. */
enum { PROSE_MAX_SIZE = 64 << 20 };

#define PROSE_RULE "***"

enum markdown_prose_gap {
    PROSE_NO_GAP,
    PROSE_SPACE,
    PROSE_HARD_BREAK,
    PROSE_NEW_LINE,
    PROSE_BLANK_LINE
};

/* Starts as {.out, .code}, two empty buffers. */
struct prose {
    tenon_buffer *out;
    tenon_buffer *code; /* inline code so far; its delimiters depend on all of it */
    enum markdown_prose_gap gap;
    enum {
        PROSE_BLOCKS,
        PROSE_HEADING,
        PROSE_CELL
    } within;          /* the last two must stay on one line */
    int code_depth;    /* above 0, text is inline code */
    size_t line_start; /* where the content of this line, heading or cell starts in `out` */

    struct prose_level {
        char marker[12]; /* on its first line */
        bool begun;
    } levels[24];
    size_t level_count;

    struct prose_span {
        const char *opener, *closer;
    } spans[8];
    size_t span_count, spans_begun;
    const char *last_closer; /* of the span that ended last, and where in `out` */
    size_t last_closed;
};

/* The size of the white space or no-break space that `text` starts with, or 0. */
static inline size_t prose_blank_size(const char *text) {
    return words_is_space(text[0]) ? 1 : text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

/* Owes at least this gap before what comes next. */
void markdown_prose_gap(struct prose *prose, enum markdown_prose_gap gap);

/* Text as a browser shows it: runs of white space are one, and nothing in it becomes markup. */
void markdown_prose_text(struct prose *prose, const char *text);

/* Markup, or preformatted text with its line feeds. */
void markdown_prose_markup(struct prose *prose, tenon_string markup);
void markdown_prose_code_block(struct prose *prose, tenon_string code, tenon_string language);

/* A quote ("> "), an item ("- ", "3. ") or a heading ("## "). Returns false, and needs no leave,
 * when nested too deeply to show. */
bool markdown_prose_enter(struct prose *prose, const char *marker);
void markdown_prose_leave(struct prose *prose);

/* Emphasis or a link. Returns false, and needs no close, inside a span of the same kind. */
bool markdown_prose_open(struct prose *prose, const char *opener, const char *closer);
void markdown_prose_close(struct prose *prose);
bool markdown_prose_is_in_link(const struct prose *prose);

/* A table's row is a bar before each cell, and then its end. */
void markdown_prose_bar(struct prose *prose);
void markdown_prose_end_row(struct prose *prose);

/* Writes what is held back: inline code, and the ends of spans, which reopen with more text. */
void markdown_prose_settle(struct prose *prose);

#endif
