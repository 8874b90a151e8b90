/* html.h - gumbo's tree of a page, and which of its elements a reader would see. */
#ifndef TENON_WEB_HTML_H
#define TENON_WEB_HTML_H

#include <gumbo.h>
#include <tenon/tenon.h>

/* Each of these takes any node. What is not an HTML element has GUMBO_TAG_LAST for a tag. */
static inline GumboTag web_tag(const GumboNode *node) {
    bool html =
        node->type == GUMBO_NODE_ELEMENT && node->v.element.tag_namespace == GUMBO_NAMESPACE_HTML;
    return html ? node->v.element.tag : GUMBO_TAG_LAST;
}

/* NULL past the last. */
static inline const GumboNode *web_child(const GumboNode *node, size_t index) {
    if (node->type != GUMBO_NODE_ELEMENT || index >= node->v.element.children.length)
        return NULL;
    return node->v.element.children.data[index];
}

const char *web_attribute(const GumboNode *node, const char *name); /* NULL if absent */
bool web_attribute_has(const GumboNode *node, const char *name, const char *any_of_words);
long web_attribute_number(const GumboNode *node, const char *name, long fallback);

#define WEB_EACH_CHILD(child, node)                                                                \
    for (size_t child##_index = 0; ((child) = web_child(node, child##_index)); child##_index++)

/* The text of a text node, or NULL. */
const char *web_text(const GumboNode *node);

/* What an image or a drawing says in words, or NULL. */
const char *web_label(const GumboNode *node);

/* For the elements that gumbo has no tag for. */
bool web_is_named(const GumboNode *node, const char *names);

bool web_is_formula(const GumboNode *node);
bool web_is_heading(const GumboNode *node);
bool web_is_block(const GumboNode *node);

/* Scripts, styles, controls, and what is marked as hidden. */
bool web_is_hidden(const GumboNode *node);

/* Those, and navigation and footers. */
bool web_is_dropped(const GumboNode *node);

/* The first node below `root` that matches, not looking inside those that `skips`, if given. */
typedef bool web_test(const GumboNode *node);
const GumboNode *web_find(const GumboNode *root, web_test *matches, web_test *skips);

#endif
