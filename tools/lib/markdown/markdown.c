#include "markdown.h"

#include "elements.h"
#include "parse.h"

static bool is_title(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_TITLE;
}

static bool is_base(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_BASE && markdown_html_attribute(node, "href");
}

static bool is_main(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_MAIN || markdown_html_attribute_has(node, "role", "main");
}

/* A page should show one, but some have one for each part. A segment that is still here had no
 * place to go to. */
static void write_mains(struct page *page, const GumboNode *node) {
    const GumboNode *child;
    HTML_EACH_CHILD(child, node) {
        if (markdown_html_is_hidden(child))
            continue;
        if (is_main(child) || markdown_html_is_segment(child))
            markdown_page_write_part(page, child);
        else
            write_mains(page, child);
    }
}

/* Many pages start with their title as a heading, and once is enough. */
static tenon_string without_repeated_title(tenon_string text, size_t title_size) {
    if (!title_size || text.size < title_size + strlen("\n\n#") || text.data[title_size + 2] != '#')
        return text;
    tenon_string rest = words_from(text, title_size + 2);
    const char *words = rest.data + strspn(rest.data, "#");
    bool repeated =
        strcspn(words, "\n") == title_size - 1 && memcmp(words, text.data + 1, title_size - 1) == 0;
    return repeated ? rest : text;
}

/* Returns how many bytes have been written so far. */
static size_t end_part(struct page *page) {
    markdown_prose_settle(&page->prose);

    /* A rule at the very end set off a footer that is gone. */
    tenon_buffer *out = page->prose.out;
    const size_t rule = strlen("\n\n" PROSE_RULE);
    if (out->size > rule && memcmp(out->data + out->size - rule, "\n\n" PROSE_RULE, rule) == 0)
        out->size -= rule;
    return out->size;
}

struct markdown markdown_of_html(tenon_call *call, tenon_string html, struct markdown_links links) {
    const char *failure;
    const GumboNode *root = markdown_html_parse(call, html, &failure);
    if (!root)
        return (struct markdown){.failure = failure};

    struct page page = {
        .call = call,
        .links = links,
        .prose = {.out = tenon_call_buffer(call), .code = tenon_call_buffer(call)},
        .scratch = tenon_call_buffer(call),
        .preamble = {.prose = &page.prose},
    };
    const GumboNode *base = markdown_html_find(root, is_base, NULL);
    if (base)
        links.set_base(links.context, markdown_html_attribute(base, "href"));
    page.base_size = strlen(links.resolve(links.context, ""));

    const GumboNode *title = markdown_html_find(root, is_title, NULL);
    if (title)
        markdown_page_write_title(&page, title);
    size_t title_size = end_part(&page);
    const char *words =
        title && html_child(title, 0) ? markdown_html_text(html_child(title, 0)) : NULL;
    const struct preamble fresh = {&page.prose,
                                   .title = words_trim(tenon_string_of(words ? words : ""))};
    page.preamble = fresh;
    if (markdown_html_find(root, is_main, markdown_html_is_hidden))
        write_mains(&page, root);

    /* A main that says little more than "Loading" is not where the page's text is. */
    size_t in_main = page.preamble.now.plain + page.preamble.now.linked;
    size_t much = HTML_LITTLE_PROSE + 5 * in_main;
    if (end_part(&page) == title_size ||
        (in_main < HTML_LITTLE_PROSE && markdown_html_prose_size(root, much) >= much)) {
        page.prose = (struct prose){.out = page.prose.out, .code = page.prose.code};
        page.prose.out->size = title_size;
        page.preamble = fresh;
        markdown_page_write_part(&page, root);
    }
    bool blank = end_part(&page) == title_size;
    markdown_preamble_move(&page.preamble, title_size, page.scratch);
    return (struct markdown){
        .text = without_repeated_title(tenon_buffer_string(page.prose.out), title_size),
        .blank = blank,
        .failure = page_is_too_large(&page) ? HTML_TOO_COMPLEX : NULL,
    };
}
