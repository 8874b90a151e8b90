/* html.h - gumbo's tree of a page, and which of its elements a reader would see. */
#ifndef TENON_MARKDOWN_HTML_H
#define TENON_MARKDOWN_HTML_H

#include <gumbo.h>
#include <tenon/tenon.h>

enum {
    HTML_MAX_DEPTH = 1024,
    HTML_LITTLE_PROSE = 200, /* bytes: too few to be what a page is about */
};

/* Each of these takes any node. What is not an HTML element has GUMBO_TAG_LAST for a tag. */
static inline GumboTag html_tag(const GumboNode *node) {
    bool html =
        node->type == GUMBO_NODE_ELEMENT && node->v.element.tag_namespace == GUMBO_NAMESPACE_HTML;
    return html ? node->v.element.tag : GUMBO_TAG_LAST;
}

/* NULL past the last. */
static inline const GumboNode *html_child(const GumboNode *node, size_t index) {
    if (node->type != GUMBO_NODE_ELEMENT || index >= node->v.element.children.length)
        return NULL;
    return node->v.element.children.data[index];
}

const char *markdown_html_attribute(const GumboNode *node, const char *name); /* NULL if absent */
bool markdown_html_attribute_has(const GumboNode *node, const char *name, const char *any_of_words);
long markdown_html_attribute_number(const GumboNode *node, const char *name, long fallback);

#define HTML_EACH_CHILD(child, node)                                                               \
    for (size_t child##_index = 0; ((child) = html_child(node, child##_index)); child##_index++)

/* The text of a text node, or NULL. */
const char *markdown_html_text(const GumboNode *node);

/* What an image or a drawing says in words, or NULL. */
const char *markdown_html_label(const GumboNode *node);

/* For the elements that gumbo has no tag for. */
bool markdown_html_is_named(const GumboNode *node, const char *names);

bool markdown_html_is_formula(const GumboNode *node);
bool markdown_html_is_heading(const GumboNode *node);
bool markdown_html_is_block(const GumboNode *node);

/* A part of a streamed page, which is hidden only on its way: see reveal.c. */
bool markdown_html_is_segment(const GumboNode *node);

/* Scripts, styles, controls, and what is marked as hidden. */
bool markdown_html_is_hidden(const GumboNode *node);

/* Those, and navigation and the page's footer. */
bool markdown_html_is_dropped(const GumboNode *node);

/* The bytes of text below `node` that are neither links nor dropped. Stops counting at `enough`. */
size_t markdown_html_prose_size(const GumboNode *node, size_t enough);

/* The first node below `root` that matches, not looking inside those that `skips`, if given. */
typedef bool html_test(const GumboNode *node);
const GumboNode *markdown_html_find(const GumboNode *root, html_test *matches, html_test *skips);

#endif
