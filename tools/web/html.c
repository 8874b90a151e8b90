#include "html.h"

#include "ascii.h"

#include <stdlib.h>

const char *web_attribute(const GumboNode *node, const char *name) {
    if (node->type != GUMBO_NODE_ELEMENT)
        return NULL;
    for (unsigned i = 0; i < node->v.element.attributes.length; i++) {
        const GumboAttribute *attribute = node->v.element.attributes.data[i];
        if (strcmp(attribute->name, name) == 0) /* gumbo has put it in lower case */
            return attribute->value;
    }
    return NULL;
}

bool web_attribute_has(const GumboNode *node, const char *name, const char *any_of_words) {
    const char *value = web_attribute(node, name);
    for (tenon_string word; value && (word = web_next_word(&value, WEB_SPACES)).size;)
        if (web_is_among(word, any_of_words))
            return true;
    return false;
}

long web_attribute_number(const GumboNode *node, const char *name, long fallback) {
    const char *value = web_attribute(node, name);
    char *end = NULL;
    long number = value ? strtol(value, &end, 10) : 0;
    return end != value && number >= 0 && number < 100000000 ? number : fallback;
}

const char *web_text(const GumboNode *node) {
    bool text = node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE ||
                node->type == GUMBO_NODE_CDATA;
    return text ? node->v.text.text : NULL;
}

bool web_is_named(const GumboNode *node, const char *names) {
    const char *tag = node->v.element.original_tag.data; /* in the page, from its < to its > */
    return node->v.element.original_tag.length &&
           web_is_among(web_next_word(&tag, WEB_SPACES "</>"), names);
}

const char *web_label(const GumboNode *node) {
    if (web_tag(node) == GUMBO_TAG_IMG)
        return web_attribute(node, "alt");
    bool drawn = node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_SVG;
    return drawn ? web_attribute(node, "aria-label") : NULL;
}

bool web_is_formula(const GumboNode *node) {
    return node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_MATH;
}

bool web_is_heading(const GumboNode *node) {
    return web_tag(node) >= GUMBO_TAG_H1 && web_tag(node) <= GUMBO_TAG_H6;
}

bool web_is_block(const GumboNode *node) {
    // clang-format off
    switch (web_tag(node)) {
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
        tenon_string property = web_next_word(&style, WEB_SPACES ";:");
        tenon_string value = web_next_word(&style, WEB_SPACES ":;!");
        if ((web_is(property, "display") && web_is(value, "none")) ||
            (web_is(property, "visibility") && web_is(value, "hidden")))
            return true;
        style += strcspn(style, ";");
    }
    return false;
}

static bool never_shows_text(const GumboNode *node) {
    if (node->v.element.tag_namespace != GUMBO_NAMESPACE_HTML)
        return (node->v.element.tag == GUMBO_TAG_SVG && !web_label(node)) ||
               web_is_named(node, "annotation annotation-xml");
    // clang-format off
    switch (web_tag(node)) {
    case GUMBO_TAG_HEAD: case GUMBO_TAG_TITLE: case GUMBO_TAG_SCRIPT: case GUMBO_TAG_STYLE:
    case GUMBO_TAG_IFRAME: case GUMBO_TAG_NOEMBED: case GUMBO_TAG_NOFRAMES: case GUMBO_TAG_AUDIO:
    case GUMBO_TAG_VIDEO: case GUMBO_TAG_SELECT: case GUMBO_TAG_DATALIST: return true;
    /* A button that folds a section away is that section's title. */
    case GUMBO_TAG_BUTTON:
        return !web_is_heading(node->parent) && !web_attribute(node, "aria-expanded");
    case GUMBO_TAG_UNKNOWN: return web_is_named(node, "dialog") && !web_attribute(node, "open");
    default: return false;
    }
    // clang-format on
}

bool web_is_hidden(const GumboNode *node) {
    if (node->type != GUMBO_NODE_ELEMENT)
        return !web_text(node);
    if (never_shows_text(node))
        return true;
    /* A page that hides all of itself does so only until its scripts have run. */
    if (!node->v.element.attributes.length || web_tag(node) == GUMBO_TAG_BODY)
        return false;
    /* MediaWiki hides each formula behind a picture of it, and the picture from screen readers. */
    if (web_attribute_has(node, "class", "mwe-math-mathml-a11y"))
        return false;
    return (web_attribute(node, "hidden") && !web_attribute_has(node, "hidden", "until-found")) ||
           web_attribute_has(node, "aria-hidden", "true") ||
           style_hides(web_attribute(node, "style"));
}

bool web_is_dropped(const GumboNode *node) {
    if (web_is_hidden(node) || web_tag(node) == GUMBO_TAG_NAV ||
        web_attribute_has(node, "role", "navigation contentinfo search"))
        return true;
    switch (web_tag(node)) {
    case GUMBO_TAG_FOOTER:
        return web_tag(node->parent) != GUMBO_TAG_BLOCKQUOTE; /* its source */
    /* Pages older than nav and footer say the same with a class. */
    case GUMBO_TAG_DIV:
    case GUMBO_TAG_TABLE:
    case GUMBO_TAG_UL:
        return web_attribute_has(
            node, "class",
            "nav navbar navigation navheader navfooter nav-panel breadcrumbs footer");
    default: return false;
    }
}

const GumboNode *web_find(const GumboNode *root, web_test *matches, web_test *skips) {
    const GumboNode *child;
    WEB_EACH_CHILD(child, root) {
        if (skips && skips(child))
            continue;
        const GumboNode *found = matches(child) ? child : web_find(child, matches, skips);
        if (found)
            return found;
    }
    return NULL;
}
