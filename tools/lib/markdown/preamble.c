#include "preamble.h"

/* In bytes of text, but for the first, which is in bytes of Markdown. */
enum { WORTH_MOVING = 400, LONG_PARAGRAPH = 150, BYLINE = 300, ARTICLE = 500 };

static bool is_at_top(const struct prose *prose) {
    return !prose->level_count && prose->within == PROSE_BLOCKS;
}

static size_t text_before(struct preamble_mark mark) {
    return mark.linked + mark.plain;
}

void markdown_preamble_note_block(struct preamble *preamble) {
    if (!is_at_top(preamble->prose))
        return;
    markdown_prose_settle(preamble->prose);
    preamble->now.offset = preamble->prose->out->size;
    preamble->block = preamble->now;
}

void markdown_preamble_note_text(struct preamble *preamble, const char *text) {
    struct preamble_mark *now = &preamble->now, block = preamble->block;
    size_t size = words_trim(tenon_string_of(text)).size;
    *(markdown_prose_is_in_link(preamble->prose) ? &now->linked : &now->plain) += size;

    bool is_long = now->plain - block.plain >= LONG_PARAGRAPH + now->linked - block.linked;
    if (!is_long || preamble->has_paragraph || !is_at_top(preamble->prose))
        return;
    bool has_heading = text_before(block) - text_before(preamble->heading) < BYLINE;
    preamble->paragraph = has_heading ? preamble->heading : block;
    preamble->has_paragraph = true;
}

/* A title tends to be the headline with the site's name before or after it. */
static bool is_in_title(tenon_string title, tenon_string words) {
    return words.size <= title.size &&
           (words_equal(words, (tenon_string){title.data, words.size}) ||
            words_equal(words, words_from(title, title.size - words.size)));
}

void markdown_preamble_note_heading(struct preamble *preamble, tenon_string words) {
    if (!is_at_top(preamble->prose) || !words.size)
        return;
    preamble->heading = preamble->block;
    if (words.size > preamble->headline_size && is_in_title(preamble->title, words)) {
        preamble->headline = preamble->block;
        preamble->headline_size = words.size;
    }
}

static bool ends_menus(const struct preamble *preamble, struct preamble_mark mark, size_t start) {
    size_t plain_after = preamble->now.plain - mark.plain;
    return mark.offset >= start + WORTH_MOVING && mark.linked * 2 >= mark.plain &&
           plain_after >= ARTICLE && plain_after > mark.plain;
}

void markdown_preamble_move(const struct preamble *preamble, size_t start, tenon_buffer *scratch) {
    /* A heading that is under a third of the title may be the site's name. */
    bool has_headline = preamble->headline_size * 3 > preamble->title.size;
    struct preamble_mark end = has_headline ? preamble->headline : preamble->paragraph;
    tenon_buffer *out = preamble->prose->out;
    if (!ends_menus(preamble, end, start) || end.offset >= out->size || out->failed)
        return;

    /* Each part starts with the line feeds that set it off, unless it is the very first. */
    tenon_string text = tenon_buffer_string(out);
    size_t menus = start + strspn(text.data + start, "\n");
    size_t rest = end.offset + (start ? 0 : strspn(text.data + end.offset, "\n"));
    scratch->size = 0;
    tenon_buffer_append(scratch, text.data + menus, end.offset - menus);
    memmove(out->data + start, text.data + rest, text.size - rest);
    out->size = start + text.size - rest;
    tenon_buffer_puts(out, "\n\n" PROSE_RULE "\n\n");
    tenon_buffer_append(out, scratch->data, scratch->size);
}
