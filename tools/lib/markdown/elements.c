#include "elements.h"

#include "formula.h"
#include "table.h"
#include "words/words.h"

#include <stdio.h>

struct list {
    bool ordered, has_items;
    long number, step;
};

static void write_node(struct page *page, const GumboNode *node);

static void write_children(void *context, const GumboNode *node) {
    const GumboNode *child;
    HTML_EACH_CHILD(child, node)
        write_node(context, child);
}

static void write_block(struct page *page, const GumboNode *node, const char *marker,
                        enum markdown_prose_gap gap) {
    markdown_prose_gap(&page->prose, gap);
    bool entered = marker && markdown_prose_enter(&page->prose, marker);
    write_children(page, node);
    if (entered)
        markdown_prose_leave(&page->prose);
    markdown_prose_gap(&page->prose, gap);
}

static void write_span(struct page *page, const GumboNode *node, const char *opener,
                       const char *closer) {
    bool opened = markdown_prose_open(&page->prose, opener, closer);
    write_children(page, node);
    if (opened)
        markdown_prose_close(&page->prose);
}

static void write_emphasis(struct page *page, const GumboNode *node, const char *mark) {
    if (page->prose.code_depth || page->prose.within == PROSE_HEADING)
        write_children(page, node);
    else
        write_span(page, node, mark, mark);
}

static void write_code(struct page *page, const GumboNode *node) {
    page->prose.code_depth++;
    write_children(page, node);
    page->prose.code_depth--;
}

static void write_heading(struct page *page, const GumboNode *node, int level) {
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
    bool entered = markdown_prose_enter(&page->prose, &"###### "[6 - level]);
    if (entered)
        page->prose.within = PROSE_HEADING;
    write_children(page, node);
    if (entered) {
        page->prose.within = PROSE_BLOCKS;
        markdown_prose_leave(&page->prose);
    }
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
}

static void write_list(struct page *page, const GumboNode *node) {
    struct list list = {.ordered = html_tag(node) == GUMBO_TAG_OL, .number = 1, .step = 1};
    if (markdown_html_attribute(node, "reversed")) {
        const GumboNode *child;
        list = (struct list){.ordered = list.ordered, .step = -1};
        HTML_EACH_CHILD(child, node)
            list.number += html_tag(child) == GUMBO_TAG_LI;
    }
    list.number = markdown_html_attribute_number(node, "start", list.number);

    /* Pages often put a list straight into another, where they mean it to be in the last item. */
    struct list *outer = page->list;
    GumboTag parent = html_tag(node->parent);
    bool stray = parent == GUMBO_TAG_UL || parent == GUMBO_TAG_OL;
    markdown_prose_gap(&page->prose, outer && list.number == 1 ? PROSE_NEW_LINE : PROSE_BLANK_LINE);
    bool entered = stray && markdown_prose_enter(&page->prose, "   ");
    page->list = &list;
    write_children(page, node);
    page->list = outer;
    if (entered)
        markdown_prose_leave(&page->prose);
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
}

static void write_item(struct page *page, const GumboNode *node) {
    struct list *list = page->list;
    char marker[24] = "- ";
    if (list && list->ordered) {
        list->number = markdown_html_attribute_number(node, "value", list->number);
        snprintf(marker, sizeof marker, "%ld. ", list->number);
        list->number += list->step;
    }
    if (list && list->has_items && page->prose.gap == PROSE_BLANK_LINE)
        page->prose.gap = PROSE_NEW_LINE; /* paragraphs inside items do not spread the list out */

    size_t before = page->prose.out->size;
    write_block(page, node, marker, PROSE_NEW_LINE);
    if (list)
        list->has_items |= page->prose.out->size > before;
}

static tenon_string language_of(const GumboNode *node) {
    const char *classes = markdown_html_attribute(node, "class");
    for (tenon_string word; classes && (word = words_next(&classes, WORDS_SPACES "`")).size;)
        if (tenon_ascii_starts_with(word, "language-") || tenon_ascii_starts_with(word, "lang-"))
            return words_from(word, strcspn(word.data, "-") + 1);
    return tenon_string_of("");
}

static bool names_language(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_CODE && language_of(node).size;
}

/* Appends the text below `node` with its white space as it is. */
static void gather(tenon_buffer *text, const GumboNode *node) {
    const GumboNode *child;
    HTML_EACH_CHILD(child, node) {
        if (markdown_html_is_hidden(child))
            continue;
        const char *mark = html_tag(child) == GUMBO_TAG_SUP   ? "^{"
                           : html_tag(child) == GUMBO_TAG_SUB ? "_{"
                                                              : "";
        tenon_buffer_puts(text, markdown_html_text(child) ? markdown_html_text(child) : mark);
        if (markdown_html_is_formula(child))
            markdown_html_formula_write(text, child);
        else if (!markdown_html_label(child))
            gather(text, child);
        tenon_buffer_puts(text, *mark ? "}" : "");
        bool mid_line = text->size && text->data[text->size - 1] != '\n';
        bool ends_line = markdown_html_is_block(child) || names_language(child);
        if (html_tag(child) == GUMBO_TAG_BR || (ends_line && mid_line))
            tenon_buffer_putc(text, '\n');
    }
}

static tenon_string text_below(struct page *page, const GumboNode *node) {
    page->scratch->size = 0;
    gather(page->scratch, node);
    return tenon_buffer_string(page->scratch);
}

static void write_preformatted(struct page *page, const GumboNode *node) {
    if (page->prose.within != PROSE_BLOCKS) {
        markdown_prose_gap(&page->prose, PROSE_NEW_LINE);
        write_code(page, node);
        markdown_prose_gap(&page->prose, PROSE_NEW_LINE);
        return;
    }
    tenon_string code = text_below(page, node);
    markdown_preamble_note_text(&page->preamble, code.data);
    while (code.size && words_is_space(code.data[code.size - 1]))
        code.size--;
    while (code.size && code.data[0] == '\n')
        code = words_from(code, 1);
    if (!code.size)
        return;
    const GumboNode *inner = markdown_html_find(node, names_language, NULL);
    markdown_prose_code_block(&page->prose, code, language_of(inner ? inner : node));
}

/* Returns "](URL)", or NULL where the attribute leads nowhere that could be requested. */
static const char *destination(struct page *page, const GumboNode *node, const char *attribute) {
    const char *value = markdown_html_attribute(node, attribute);
    if (!value)
        return NULL;
    tenon_buffer *text = page->scratch;
    tenon_string given = words_trim(tenon_string_of(value));
    text->size = 0;
    for (size_t i = 0; i < given.size; i++)
        if ((unsigned char)given.data[i] >= ' ') /* a URL may be wrapped over lines */
            tenon_buffer_putc(text, given.data[i]);
    const char *reference = tenon_copy(page->call, tenon_buffer_string(text)).data;
    tenon_string scheme = {reference, strcspn(reference, ":")};
    if (reference[scheme.size] && words_contain("javascript data blob", scheme))
        return NULL;

    text->size = 0;
    tenon_buffer_puts(text, "](");
    for (const char *at = page->links.resolve(page->links.context, reference); *at; at++) {
        if (strchr(" ()<>|\\", *at))
            tenon_buffer_printf(text, "%%%02X", (unsigned)*at);
        else
            tenon_buffer_putc(text, *at);
    }
    tenon_buffer_putc(text, ')');
    /* Resolving copies the base for each link, however short that comes out. */
    page->link_bytes += text->size > page->base_size ? text->size : page->base_size;
    return tenon_copy(page->call, tenon_buffer_string(text)).data;
}

/* The sign beside a heading that links to that heading. */
static bool is_permalink(const GumboNode *link) {
    const char *href = markdown_html_attribute(link, "href");
    const char *text =
        html_child(link, 0) && !html_child(link, 1) ? markdown_html_text(html_child(link, 0)) : 0;
    return href && strchr(href, '#') && text &&
           words_contain("# \u00b6 \u00a7 \U0001f517 \u200b", words_trim(tenon_string_of(text)));
}

static void write_link(struct page *page, const GumboNode *node) {
    if (is_permalink(node))
        return;
    const char *closer = destination(page, node, "href");
    if (closer)
        write_span(page, node, "[", closer);
    else
        write_children(page, node);
}

static void write_image(struct page *page, const GumboNode *node) {
    const char *alt = markdown_html_label(node);
    if (!*alt)
        return;
    const char *closer = destination(page, node, "src");
    bool opened = closer && markdown_prose_open(&page->prose, "![", closer);
    markdown_prose_text(&page->prose, alt);
    if (opened)
        markdown_prose_close(&page->prose);
}

static void write_table(struct page *page, const GumboNode *node) {
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
    if (!markdown_html_table_write(&page->prose, node, write_children, page))
        write_children(page, node);
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
}

static void write_rule(struct page *page) {
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
    if (page->prose.within == PROSE_BLOCKS && !page->prose.span_count)
        markdown_prose_markup(&page->prose, tenon_string_of(PROSE_RULE));
    markdown_prose_gap(&page->prose, PROSE_BLANK_LINE);
}

static void write_input(struct page *page, const GumboNode *node) {
    if (!page->list || !markdown_html_attribute_has(node, "type", "checkbox"))
        return;
    markdown_prose_markup(
        &page->prose, tenon_string_of(markdown_html_attribute(node, "checked") ? "[x]" : "[ ]"));
    markdown_prose_gap(&page->prose, PROSE_SPACE);
}

static void write_formula(struct page *page, const GumboNode *node) {
    page->scratch->size = 0;
    markdown_html_formula_write(page->scratch, node);
    page->prose.code_depth++;
    markdown_prose_text(&page->prose, tenon_buffer_string(page->scratch).data);
    page->prose.code_depth--;
}

static void write_other(struct page *page, const GumboNode *node) {
    if (markdown_html_text(node)) {
        markdown_prose_text(&page->prose, markdown_html_text(node));
        markdown_preamble_note_text(&page->preamble, markdown_html_text(node));
    } else if (markdown_html_label(node)) {
        write_image(page, node);
    } else if (markdown_html_is_formula(node)) {
        write_formula(page, node);
    } else if (markdown_html_is_heading(node)) {
        markdown_preamble_note_block(&page->preamble);
        write_heading(page, node, (int)(html_tag(node) - GUMBO_TAG_H1) + 1);
        if (!markdown_html_find(node, markdown_html_is_heading, NULL))
            markdown_preamble_note_heading(&page->preamble, words_trim(text_below(page, node)));
        markdown_preamble_note_block(&page->preamble);
    } else if (markdown_html_is_block(node)) {
        markdown_preamble_note_block(&page->preamble);
        write_block(page, node, NULL, PROSE_BLANK_LINE);
        markdown_preamble_note_block(&page->preamble);
    } else {
        write_children(page, node);
    }
}

static void write_node(struct page *page, const GumboNode *node) {
    if (markdown_html_is_dropped(node) || page_is_too_large(page))
        return;
    // clang-format off
    switch (html_tag(node)) {
    case GUMBO_TAG_A:          write_link(page, node); break;
    case GUMBO_TAG_B:
    case GUMBO_TAG_STRONG:     write_emphasis(page, node, "**"); break;
    case GUMBO_TAG_I: case GUMBO_TAG_CITE: case GUMBO_TAG_DFN: case GUMBO_TAG_VAR:
    case GUMBO_TAG_EM:         write_emphasis(page, node, "*"); break;
    case GUMBO_TAG_S: case GUMBO_TAG_STRIKE:
    case GUMBO_TAG_DEL:        write_span(page, node, "~~", "~~"); break;
    case GUMBO_TAG_SUP:        write_span(page, node, "<sup>", "</sup>"); break;
    case GUMBO_TAG_SUB:        write_span(page, node, "<sub>", "</sub>"); break;
    case GUMBO_TAG_Q:          write_span(page, node, "\"", "\""); break;
    case GUMBO_TAG_KBD: case GUMBO_TAG_SAMP: case GUMBO_TAG_TT:
    case GUMBO_TAG_CODE:       write_code(page, node); break;
    case GUMBO_TAG_LISTING: case GUMBO_TAG_PLAINTEXT: case GUMBO_TAG_TEXTAREA: case GUMBO_TAG_XMP:
    case GUMBO_TAG_PRE:        write_preformatted(page, node); break;
    case GUMBO_TAG_DIR: case GUMBO_TAG_MENU: case GUMBO_TAG_OL:
    case GUMBO_TAG_UL:         write_list(page, node); break;
    case GUMBO_TAG_LI:         write_item(page, node); break;
    case GUMBO_TAG_DD:         write_block(page, node, ": ", PROSE_BLANK_LINE); break;
    case GUMBO_TAG_BLOCKQUOTE: write_block(page, node, "> ", PROSE_BLANK_LINE); break;
    case GUMBO_TAG_TABLE:      write_table(page, node); break;
    case GUMBO_TAG_BR:         markdown_prose_gap(&page->prose, PROSE_HARD_BREAK); break;
    case GUMBO_TAG_HR:         write_rule(page); break;
    case GUMBO_TAG_INPUT:      write_input(page, node); break;
    default:                   write_other(page, node); break;
    }
    // clang-format on
}

void markdown_page_write_title(struct page *page, const GumboNode *node) {
    write_heading(page, node, 1);
}

void markdown_page_write_part(struct page *page, const GumboNode *node) {
    write_block(page, node, NULL, PROSE_BLANK_LINE);
}
