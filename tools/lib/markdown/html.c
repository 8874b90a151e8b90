#include "html.h"

#include "words/words.h"

#include <stdlib.h>

const char *html_attribute(const GumboNode *node, const char *name) {
    if (node->type != GUMBO_NODE_ELEMENT)
        return NULL;
    for (unsigned i = 0; i < node->v.element.attributes.length; i++) {
        const GumboAttribute *attribute = node->v.element.attributes.data[i];
        if (strcmp(attribute->name, name) == 0) /* gumbo has put it in lower case */
            return attribute->value;
    }
    return NULL;
}

bool html_attribute_has(const GumboNode *node, const char *name, const char *any_of_words) {
    const char *value = html_attribute(node, name);
    for (tenon_string word; value && (word = words_next(&value, WORDS_SPACES)).size;)
        if (words_contain(any_of_words, word))
            return true;
    return false;
}

long html_attribute_number(const GumboNode *node, const char *name, long fallback) {
    const char *value = html_attribute(node, name);
    char *end = NULL;
    long number = value ? strtol(value, &end, 10) : 0;
    return end != value && number >= 0 && number < 100000000 ? number : fallback;
}

const char *html_text(const GumboNode *node) {
    bool text = node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE ||
                node->type == GUMBO_NODE_CDATA;
    return text ? node->v.text.text : NULL;
}

bool html_is_named(const GumboNode *node, const char *names) {
    const char *tag = node->v.element.original_tag.data; /* in the page, from its < to its > */
    return node->v.element.original_tag.length &&
           words_contain(names, words_next(&tag, WORDS_SPACES "</>"));
}

const char *html_label(const GumboNode *node) {
    if (html_tag(node) == GUMBO_TAG_IMG)
        return html_attribute(node, "alt");
    bool drawn = node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_SVG;
    return drawn ? html_attribute(node, "aria-label") : NULL;
}

bool html_is_formula(const GumboNode *node) {
    return node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_MATH;
}

bool html_is_heading(const GumboNode *node) {
    return html_tag(node) >= GUMBO_TAG_H1 && html_tag(node) <= GUMBO_TAG_H6;
}

bool html_is_block(const GumboNode *node) {
    // clang-format off
    switch (html_tag(node)) {
    case GUMBO_TAG_ADDRESS: case GUMBO_TAG_ARTICLE: case GUMBO_TAG_ASIDE: case GUMBO_TAG_CAPTION:
    case GUMBO_TAG_CENTER: case GUMBO_TAG_DETAILS: case GUMBO_TAG_DIV: case GUMBO_TAG_DL:
    case GUMBO_TAG_DT: case GUMBO_TAG_FIELDSET: case GUMBO_TAG_FIGCAPTION: case GUMBO_TAG_FIGURE:
    case GUMBO_TAG_FOOTER: case GUMBO_TAG_FORM: case GUMBO_TAG_HEADER: case GUMBO_TAG_HGROUP:
    case GUMBO_TAG_LEGEND: case GUMBO_TAG_LI: case GUMBO_TAG_MAIN: case GUMBO_TAG_P:
    case GUMBO_TAG_SECTION: case GUMBO_TAG_SUMMARY: case GUMBO_TAG_TD: case GUMBO_TAG_TH:
    case GUMBO_TAG_TR: return true;
    default: return false;
    }
    // clang-format on
}

static bool style_hides(const char *style) {
    while (style && *style) {
        tenon_string property = words_next(&style, WORDS_SPACES ";:");
        tenon_string value = words_next(&style, WORDS_SPACES ":;!");
        if ((tenon_ascii_is(property, "display") && tenon_ascii_is(value, "none")) ||
            (tenon_ascii_is(property, "visibility") && tenon_ascii_is(value, "hidden")))
            return true;
        style += strcspn(style, ";");
    }
    return false;
}

static bool never_shows_text(const GumboNode *node) {
    if (node->v.element.tag_namespace != GUMBO_NAMESPACE_HTML)
        return (node->v.element.tag == GUMBO_TAG_SVG && !html_label(node)) ||
               html_is_named(node, "annotation annotation-xml");
    // clang-format off
    switch (html_tag(node)) {
    case GUMBO_TAG_HEAD: case GUMBO_TAG_TITLE: case GUMBO_TAG_SCRIPT: case GUMBO_TAG_STYLE:
    case GUMBO_TAG_IFRAME: case GUMBO_TAG_NOEMBED: case GUMBO_TAG_NOFRAMES: case GUMBO_TAG_AUDIO:
    case GUMBO_TAG_VIDEO: case GUMBO_TAG_SELECT: case GUMBO_TAG_DATALIST: return true;
    /* A button that folds a section away is that section's title. */
    case GUMBO_TAG_BUTTON:
        return !html_is_heading(node->parent) && !html_attribute(node, "aria-expanded");
    case GUMBO_TAG_UNKNOWN: return html_is_named(node, "dialog") && !html_attribute(node, "open");
    default: return false;
    }
    // clang-format on
}

bool html_is_hidden(const GumboNode *node) {
    if (node->type != GUMBO_NODE_ELEMENT)
        return !html_text(node);
    if (never_shows_text(node))
        return true;
    /* A page that hides all of itself does so only until its scripts have run. */
    if (!node->v.element.attributes.length || html_tag(node) == GUMBO_TAG_BODY)
        return false;
    /* MediaWiki hides each formula behind a picture of it, and the picture from screen readers. */
    if (html_attribute_has(node, "class", "mwe-math-mathml-a11y"))
        return false;
    return (html_attribute(node, "hidden") && !html_attribute_has(node, "hidden", "until-found")) ||
           html_attribute_has(node, "aria-hidden", "true") ||
           style_hides(html_attribute(node, "style"));
}

bool html_is_dropped(const GumboNode *node) {
    if (html_is_hidden(node) || html_tag(node) == GUMBO_TAG_NAV ||
        html_attribute_has(node, "role", "navigation contentinfo search"))
        return true;
    switch (html_tag(node)) {
    case GUMBO_TAG_FOOTER:
        return html_tag(node->parent) != GUMBO_TAG_BLOCKQUOTE; /* its source */
    /* Pages older than nav and footer say the same with a class. */
    case GUMBO_TAG_DIV:
    case GUMBO_TAG_TABLE:
    case GUMBO_TAG_UL:
        return html_attribute_has(
            node, "class",
            "nav navbar navigation navheader navfooter nav-panel breadcrumbs footer");
    default: return false;
    }
}

const GumboNode *html_find(const GumboNode *root, html_test *matches, html_test *skips) {
    const GumboNode *child;
    HTML_EACH_CHILD(child, root) {
        if (skips && skips(child))
            continue;
        const GumboNode *found = matches(child) ? child : html_find(child, matches, skips);
        if (found)
            return found;
    }
    return NULL;
}
