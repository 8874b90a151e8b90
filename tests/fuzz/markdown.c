/* markdown.c - a page's Markdown has each letter that a reader sees, once, and none that is hidden.
 * Only Greek letters are counted, since markup adds none of those. A case is a page. */
#include "fuzz.h"
#include "markdown/parse.h"
#include "url.h"

static size_t greek_in(const char *text) {
    size_t count = 0;
    for (; text && *text; text++)
        count += *text == '\xCE';
    return count;
}

static size_t greek_below(const GumboNode *node, html_test *skips) {
    size_t count = greek_in(markdown_html_text(node));
    const GumboNode *child;
    HTML_EACH_CHILD(child, node)
        count += skips(child) ? 0 : greek_below(child, skips);
    return count;
}

static bool is_replaced_or_dropped(const GumboNode *node) {
    return markdown_html_is_dropped(node) || markdown_html_attribute(node, "alttext");
}

static bool has_greek_attribute(const GumboNode *node) {
    for (unsigned i = 0; node->type == GUMBO_NODE_ELEMENT && i < node->v.element.attributes.length;
         i++)
        if (greek_in(((const GumboAttribute *)node->v.element.attributes.data[i])->value))
            return true;
    return false;
}

static bool is_title(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_TITLE;
}

static bool is_main(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_MAIN || markdown_html_attribute_has(node, "role", "main");
}

void fuzz_one(tenon_string input) {
    tenon_call *call = fuzz_call();
    tenon_string html = fuzz_copy(input);
    struct web_base base = {.call = call};
    if (!fuzz_is_utf8(html))
        return;
    REQUIRE(!web_curl_load(call).outcome);
    REQUIRE(web_url_parse(call, NULL, "https://example.com/a/b?c", &base.url) == CURLUE_OK);

    const char *failure;
    struct markdown markdown = markdown_of_html(call, html, web_links_from(&base));
    const GumboNode *root = markdown_html_parse(call, html, &failure);
    if (markdown.failure || !root) {
        const char *why = markdown.failure ? markdown.failure : failure;
        REQUIRE(!strstr(why, "installed") && (strcmp(why, HTML_TOO_COMPLEX) || html.size > 1024));
        return;
    }
    REQUIRE(fuzz_is_utf8(markdown.text) && !fuzz_has_nul(markdown.text));
    REQUIRE(markdown.blank || markdown.text.size);

    size_t written = greek_in(markdown.text.data);
    const GumboNode *title = markdown_html_find(root, is_title, NULL);
    size_t in_title = title ? greek_below(title, markdown_html_is_hidden) : 0;
    if (!markdown_html_find(root, is_main, NULL))
        REQUIRE(written >= greek_below(root, is_replaced_or_dropped));
    if (!markdown_html_find(root, has_greek_attribute, NULL))
        REQUIRE(written <= in_title + greek_below(root, markdown_html_is_hidden));
}
