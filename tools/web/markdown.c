#include "markdown.h"

#include "ascii.h"
#include "formula.h"
#include "parse.h"
#include "prose.h"
#include "table.h"

#include <stdio.h>

#define RULE "***"

struct page {
    tenon_call *call;
    struct web_url base;
    struct web_prose prose;
    tenon_buffer *scratch;
    size_t link_bytes;
    struct list *list; /* the innermost */
};

struct list {
    bool ordered, has_items;
    long number, step;
};

static void write_node(struct page *page, const GumboNode *node);

static bool is_too_large(const struct page *page) {
    return page->prose.out->size > WEB_MAX_MARKDOWN || page->link_bytes > WEB_MAX_MARKDOWN;
}

static void write_children(void *context, const GumboNode *node) {
    const GumboNode *child;
    WEB_EACH_CHILD(child, node)
        write_node(context, child);
}

static void write_block(struct page *page, const GumboNode *node, const char *marker,
                        enum web_gap gap) {
    web_prose_gap(&page->prose, gap);
    bool entered = marker && web_prose_enter(&page->prose, marker);
    write_children(page, node);
    if (entered)
        web_prose_leave(&page->prose);
    web_prose_gap(&page->prose, gap);
}

static void write_span(struct page *page, const GumboNode *node, const char *opener,
                       const char *closer) {
    bool opened = web_prose_open(&page->prose, opener, closer);
    write_children(page, node);
    if (opened)
        web_prose_close(&page->prose);
}

static void write_emphasis(struct page *page, const GumboNode *node, const char *mark) {
    if (page->prose.code_depth || page->prose.within == WEB_HEADING)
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
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
    bool entered = web_prose_enter(&page->prose, &"###### "[6 - level]);
    if (entered)
        page->prose.within = WEB_HEADING;
    write_children(page, node);
    if (entered) {
        page->prose.within = WEB_BLOCKS;
        web_prose_leave(&page->prose);
    }
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
}

static void write_list(struct page *page, const GumboNode *node) {
    struct list list = {.ordered = web_tag(node) == GUMBO_TAG_OL, .number = 1, .step = 1};
    if (web_attribute(node, "reversed")) {
        const GumboNode *child;
        list = (struct list){.ordered = list.ordered, .step = -1};
        WEB_EACH_CHILD(child, node)
            list.number += web_tag(child) == GUMBO_TAG_LI;
    }
    list.number = web_attribute_number(node, "start", list.number);

    /* Pages often put a list straight into another, where they mean it to be in the last item. */
    struct list *outer = page->list;
    GumboTag parent = web_tag(node->parent);
    bool stray = parent == GUMBO_TAG_UL || parent == GUMBO_TAG_OL;
    web_prose_gap(&page->prose, outer && list.number == 1 ? WEB_NEW_LINE : WEB_BLANK_LINE);
    bool entered = stray && web_prose_enter(&page->prose, "   ");
    page->list = &list;
    write_children(page, node);
    page->list = outer;
    if (entered)
        web_prose_leave(&page->prose);
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
}

static void write_item(struct page *page, const GumboNode *node) {
    struct list *list = page->list;
    char marker[24] = "- ";
    if (list && list->ordered) {
        list->number = web_attribute_number(node, "value", list->number);
        snprintf(marker, sizeof marker, "%ld. ", list->number);
        list->number += list->step;
    }
    if (list && list->has_items && page->prose.gap == WEB_BLANK_LINE)
        page->prose.gap = WEB_NEW_LINE; /* paragraphs inside items do not spread the list out */

    size_t before = page->prose.out->size;
    write_block(page, node, marker, WEB_NEW_LINE);
    if (list)
        list->has_items |= page->prose.out->size > before;
}

static tenon_string language_of(const GumboNode *node) {
    const char *classes = web_attribute(node, "class");
    for (tenon_string word; classes && (word = web_next_word(&classes, WEB_SPACES "`")).size;)
        if (web_starts_with(word, "language-") || web_starts_with(word, "lang-"))
            return web_from(word, strcspn(word.data, "-") + 1);
    return tenon_string_of("");
}

static bool names_language(const GumboNode *node) {
    return web_tag(node) == GUMBO_TAG_CODE && language_of(node).size;
}

/* Appends the text below `node` with its white space as it is. */
static void gather(tenon_buffer *text, const GumboNode *node) {
    const GumboNode *child;
    WEB_EACH_CHILD(child, node) {
        if (web_is_hidden(child))
            continue;
        const char *mark = web_tag(child) == GUMBO_TAG_SUP   ? "^{"
                           : web_tag(child) == GUMBO_TAG_SUB ? "_{"
                                                             : "";
        tenon_buffer_puts(text, web_text(child) ? web_text(child) : mark);
        if (web_is_formula(child))
            web_formula_write(text, child);
        else if (!web_label(child))
            gather(text, child);
        tenon_buffer_puts(text, *mark ? "}" : "");
        bool mid_line = text->size && text->data[text->size - 1] != '\n';
        bool ends_line = web_is_block(child) || names_language(child);
        if (web_tag(child) == GUMBO_TAG_BR || (ends_line && mid_line))
            tenon_buffer_putc(text, '\n');
    }
}

static tenon_string text_below(struct page *page, const GumboNode *node) {
    page->scratch->size = 0;
    gather(page->scratch, node);
    return tenon_buffer_string(page->scratch);
}

static void write_preformatted(struct page *page, const GumboNode *node) {
    if (page->prose.within != WEB_BLOCKS) {
        web_prose_gap(&page->prose, WEB_NEW_LINE);
        write_code(page, node);
        web_prose_gap(&page->prose, WEB_NEW_LINE);
        return;
    }
    tenon_string code = text_below(page, node);
    while (code.size && web_is_space(code.data[code.size - 1]))
        code.size--;
    while (code.size && code.data[0] == '\n')
        code = web_from(code, 1);
    if (!code.size)
        return;
    const GumboNode *inner = web_find(node, names_language, NULL);
    web_prose_code_block(&page->prose, code, language_of(inner ? inner : node));
}

/* Returns "](URL)", or NULL where the attribute leads nowhere that could be requested. */
static const char *destination(struct page *page, const GumboNode *node, const char *attribute) {
    const char *value = web_attribute(node, attribute);
    if (!value)
        return NULL;
    tenon_buffer *text = page->scratch;
    tenon_string given = web_trim(tenon_string_of(value));
    text->size = 0;
    for (size_t i = 0; i < given.size; i++)
        if ((unsigned char)given.data[i] >= ' ') /* a URL may be wrapped over lines */
            tenon_buffer_putc(text, given.data[i]);
    const char *reference = tenon_copy(page->call, tenon_buffer_string(text)).data;
    if (web_is_among(web_url_scheme(reference), "javascript data blob"))
        return NULL;

    text->size = 0;
    tenon_buffer_puts(text, "](");
    for (const char *at = web_url_absolute(page->call, &page->base, reference); *at; at++) {
        if (strchr(" ()<>|\\", *at))
            tenon_buffer_printf(text, "%%%02X", (unsigned)*at);
        else
            tenon_buffer_putc(text, *at);
    }
    tenon_buffer_putc(text, ')');
    /* libcurl copies the base for each link, however short that comes out. */
    size_t base_size = strlen(page->base.text);
    page->link_bytes += text->size > base_size ? text->size : base_size;
    return tenon_copy(page->call, tenon_buffer_string(text)).data;
}

/* The sign beside a heading that links to that heading. */
static bool is_permalink(const GumboNode *link) {
    const char *href = web_attribute(link, "href");
    const char *text = web_child(link, 0) && !web_child(link, 1) ? web_text(web_child(link, 0)) : 0;
    return href && strchr(href, '#') && text &&
           web_is_among(web_trim(tenon_string_of(text)), "# \u00b6 \u00a7 \U0001f517 \u200b");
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
    const char *alt = web_label(node);
    if (!*alt)
        return;
    const char *closer = destination(page, node, "src");
    bool opened = closer && web_prose_open(&page->prose, "![", closer);
    web_prose_text(&page->prose, alt);
    if (opened)
        web_prose_close(&page->prose);
}

static void write_table(struct page *page, const GumboNode *node) {
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
    if (!web_table_write(&page->prose, node, write_children, page))
        write_children(page, node);
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
}

static void write_rule(struct page *page) {
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
    if (page->prose.within == WEB_BLOCKS && !page->prose.span_count)
        web_prose_markup(&page->prose, tenon_string_of(RULE));
    web_prose_gap(&page->prose, WEB_BLANK_LINE);
}

static void write_input(struct page *page, const GumboNode *node) {
    if (!page->list || !web_attribute_has(node, "type", "checkbox"))
        return;
    web_prose_markup(&page->prose, tenon_string_of(web_attribute(node, "checked") ? "[x]" : "[ ]"));
    web_prose_gap(&page->prose, WEB_SPACE);
}

static void write_formula(struct page *page, const GumboNode *node) {
    page->scratch->size = 0;
    web_formula_write(page->scratch, node);
    page->prose.code_depth++;
    web_prose_text(&page->prose, tenon_buffer_string(page->scratch).data);
    page->prose.code_depth--;
}

static void write_other(struct page *page, const GumboNode *node) {
    if (web_text(node)) {
        web_prose_text(&page->prose, web_text(node));
    } else if (web_label(node)) {
        write_image(page, node);
    } else if (web_is_formula(node)) {
        write_formula(page, node);
    } else if (web_is_heading(node)) {
        write_heading(page, node, (int)(web_tag(node) - GUMBO_TAG_H1) + 1);
    } else if (web_is_block(node)) {
        write_block(page, node, NULL, WEB_BLANK_LINE);
    } else {
        write_children(page, node);
    }
}

static void write_node(struct page *page, const GumboNode *node) {
    if (web_is_dropped(node) || is_too_large(page))
        return;
    // clang-format off
    switch (web_tag(node)) {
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
    case GUMBO_TAG_DD:         write_block(page, node, ": ", WEB_BLANK_LINE); break;
    case GUMBO_TAG_BLOCKQUOTE: write_block(page, node, "> ", WEB_BLANK_LINE); break;
    case GUMBO_TAG_TABLE:      write_table(page, node); break;
    case GUMBO_TAG_BR:         web_prose_gap(&page->prose, WEB_HARD_BREAK); break;
    case GUMBO_TAG_HR:         write_rule(page); break;
    case GUMBO_TAG_INPUT:      write_input(page, node); break;
    default:                   write_other(page, node); break;
    }
    // clang-format on
}

static bool is_title(const GumboNode *node) {
    return web_tag(node) == GUMBO_TAG_TITLE;
}

static bool is_base(const GumboNode *node) {
    return web_tag(node) == GUMBO_TAG_BASE && web_attribute(node, "href");
}

static bool is_main(const GumboNode *node) {
    return web_tag(node) == GUMBO_TAG_MAIN || web_attribute_has(node, "role", "main");
}

/* A page should show one, but some have one for each part. */
static void write_mains(struct page *page, const GumboNode *node) {
    const GumboNode *child;
    WEB_EACH_CHILD(child, node) {
        if (web_is_hidden(child))
            continue;
        if (is_main(child))
            write_block(page, child, NULL, WEB_BLANK_LINE);
        else
            write_mains(page, child);
    }
}

/* Many pages start with their title as a heading, and once is enough. */
static tenon_string without_repeated_title(tenon_string text, size_t title_size) {
    if (!title_size || text.size < title_size + strlen("\n\n#") || text.data[title_size + 2] != '#')
        return text;
    tenon_string rest = web_from(text, title_size + 2);
    const char *words = rest.data + strspn(rest.data, "#");
    bool repeated =
        strcspn(words, "\n") == title_size - 1 && memcmp(words, text.data + 1, title_size - 1) == 0;
    return repeated ? rest : text;
}

/* Returns how many bytes have been written so far. */
static size_t end_part(struct page *page) {
    web_prose_settle(&page->prose);

    /* A rule at the very end set off a footer that is gone. */
    tenon_buffer *out = page->prose.out;
    const size_t rule = strlen("\n\n" RULE);
    if (out->size > rule && memcmp(out->data + out->size - rule, "\n\n" RULE, rule) == 0)
        out->size -= rule;
    return out->size;
}

struct web_markdown web_markdown_of(tenon_call *call, tenon_string html,
                                    const struct web_url *url) {
    const char *failure;
    const GumboNode *root = web_html_parse(call, html, &failure);
    if (!root)
        return (struct web_markdown){.failure = failure};

    struct page page = {
        .call = call,
        .prose = {.out = tenon_call_buffer(call), .code = tenon_call_buffer(call)},
        .scratch = tenon_call_buffer(call),
    };
    const GumboNode *base = web_find(root, is_base, NULL);
    if (!base || web_url_parse(call, url, web_attribute(base, "href"), &page.base) != CURLUE_OK)
        page.base = *url;

    const GumboNode *title = web_find(root, is_title, NULL);
    if (title)
        write_heading(&page, title, 1);
    size_t title_size = end_part(&page);
    write_mains(&page, root);
    if (end_part(&page) == title_size)
        write_block(&page, root, NULL, WEB_BLANK_LINE);
    bool blank = end_part(&page) == title_size;
    return (struct web_markdown){
        .text = without_repeated_title(tenon_buffer_string(page.prose.out), title_size),
        .blank = blank,
        .failure = is_too_large(&page) ? WEB_TOO_COMPLEX : NULL,
    };
}
