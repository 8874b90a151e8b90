/* prose.h - writes Markdown, and knows nothing of HTML.
 *
 * Breaks, spaces, list markers and the marks that open a span are only owed until some content
 * follows them. So empty elements leave nothing behind, spaces land outside of emphasis, and
 * one pass is enough.
 */
#ifndef TENON_WEB_PROSE_H
#define TENON_WEB_PROSE_H

#include <tenon/tenon.h>

/* Margins and long links multiply a page. What is written past this size is not to be used. */
enum { WEB_MAX_MARKDOWN = 64 << 20 };

enum web_gap { WEB_NO_GAP, WEB_SPACE, WEB_HARD_BREAK, WEB_NEW_LINE, WEB_BLANK_LINE };

/* Starts as {.out, .code}, two empty buffers. */
struct web_prose {
    tenon_buffer *out;
    tenon_buffer *code; /* inline code so far; its delimiters depend on all of it */
    enum web_gap gap;
    enum { WEB_BLOCKS, WEB_HEADING, WEB_CELL } within; /* the last two must stay on one line */
    int code_depth;                                    /* above 0, text is inline code */
    size_t line_start; /* where the content of this line, heading or cell starts in `out` */

    struct web_level {
        char marker[12]; /* on its first line */
        bool begun;
    } levels[24];
    size_t level_count;

    struct web_span {
        const char *opener, *closer;
    } spans[8];
    size_t span_count, spans_begun;
    const char *last_closer; /* of the span that ended last, and where in `out` */
    size_t last_closed;
};

/* Owes at least this gap before what comes next. */
void web_prose_gap(struct web_prose *prose, enum web_gap gap);

/* Text as a browser shows it: runs of white space are one, and nothing in it becomes markup. */
void web_prose_text(struct web_prose *prose, const char *text);

/* Markup, or preformatted text with its line feeds. */
void web_prose_markup(struct web_prose *prose, tenon_string markup);
void web_prose_code_block(struct web_prose *prose, tenon_string code, tenon_string language);

/* A quote ("> "), an item ("- ", "3. ") or a heading ("## "). Returns false, and needs no leave,
 * when nested too deeply to show. */
bool web_prose_enter(struct web_prose *prose, const char *marker);
void web_prose_leave(struct web_prose *prose);

/* Emphasis or a link. Returns false, and needs no close, inside a span of the same kind. */
bool web_prose_open(struct web_prose *prose, const char *opener, const char *closer);
void web_prose_close(struct web_prose *prose);

/* A table's row is a bar before each cell, and then its end. */
void web_prose_bar(struct web_prose *prose);
void web_prose_end_row(struct web_prose *prose);

/* Writes what is held back: inline code, and the ends of spans, which reopen with more text. */
void web_prose_settle(struct web_prose *prose);

#endif
