#include "html.h"

#include "words/words.h"

#include <stdlib.h>

const char *markdown_html_attribute(const GumboNode *node, const char *name) {
    if (node->type != GUMBO_NODE_ELEMENT && node->type != GUMBO_NODE_TEMPLATE)
        return NULL;
    for (unsigned i = 0; i < node->v.element.attributes.length; i++) {
        const GumboAttribute *attribute = node->v.element.attributes.data[i];
        if (strcmp(attribute->name, name) == 0) /* gumbo has put it in lower case */
            return attribute->value;
    }
    return NULL;
}

bool markdown_html_attribute_has(const GumboNode *node, const char *name,
                                 const char *any_of_words) {
    const char *value = markdown_html_attribute(node, name);
    for (tenon_string word; value && (word = words_next(&value, WORDS_SPACES)).size;)
        if (words_contain(any_of_words, word))
            return true;
    return false;
}

long markdown_html_attribute_number(const GumboNode *node, const char *name, long fallback) {
    const char *value = markdown_html_attribute(node, name);
    char *end = NULL;
    long number = value ? strtol(value, &end, 10) : 0;
    return end != value && number >= 0 && number < 100000000 ? number : fallback;
}

const char *markdown_html_text(const GumboNode *node) {
    bool text = node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE ||
                node->type == GUMBO_NODE_CDATA;
    return text ? node->v.text.text : NULL;
}

bool markdown_html_is_named(const GumboNode *node, const char *names) {
    const char *tag = node->v.element.original_tag.data; /* in the page, from its < to its > */
    return node->v.element.original_tag.length &&
           words_contain(names, words_next(&tag, WORDS_SPACES "</>"));
}

const char *markdown_html_label(const GumboNode *node) {
    if (html_tag(node) == GUMBO_TAG_IMG)
        return markdown_html_attribute(node, "alt");
    bool drawn = node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_SVG;
    return drawn ? markdown_html_attribute(node, "aria-label") : NULL;
}

bool markdown_html_is_formula(const GumboNode *node) {
    return node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == GUMBO_TAG_MATH;
}

bool markdown_html_is_heading(const GumboNode *node) {
    return html_tag(node) >= GUMBO_TAG_H1 && html_tag(node) <= GUMBO_TAG_H6;
}

bool markdown_html_is_block(const GumboNode *node) {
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

static bool is_within(const GumboNode *node, html_test *matches) {
    while ((node = node->parent))
        if (matches(node))
            return true;
    return false;
}

static bool is_words(const GumboNode *node) {
    return node && node->type == GUMBO_NODE_TEXT;
}

static bool is_button(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_BUTTON;
}

static bool holds_a_title(const GumboNode *node) {
    GumboTag tag = html_tag(node);
    return markdown_html_is_heading(node) || tag == GUMBO_TAG_TH || tag == GUMBO_TAG_DT ||
           tag == GUMBO_TAG_SUMMARY;
}

/* It names a section, a column or a tab, or stands in a sentence. Others are only controls. */
static bool is_button_with_content(const GumboNode *button) {
    const GumboNode *parent = button->parent;
    size_t index = button->index_within_parent;
    bool is_in_sentence =
        html_tag(parent) == GUMBO_TAG_P &&
        (is_words(html_child(parent, index - 1)) || is_words(html_child(parent, index + 1)));
    return is_in_sentence || markdown_html_attribute(button, "aria-expanded") ||
           markdown_html_attribute_has(button, "role", "tab") || is_within(button, holds_a_title) ||
           markdown_html_find(button, markdown_html_is_heading, is_button);
}

/* By its name, since only newer releases of gumbo have a tag for it. */
static bool is_closed_dialog(const GumboNode *node) {
    GumboStringPiece tag = node->v.element.original_tag;
    return tenon_ascii_starts_with((tenon_string){tag.data, tag.length}, "<dialog") &&
           markdown_html_is_named(node, "dialog") && !markdown_html_attribute(node, "open");
}

static bool never_shows_text(const GumboNode *node) {
    if (node->v.element.tag_namespace != GUMBO_NAMESPACE_HTML)
        return (node->v.element.tag == GUMBO_TAG_SVG && !markdown_html_label(node)) ||
               markdown_html_is_named(node, "annotation annotation-xml");
    // clang-format off
    switch (html_tag(node)) {
    case GUMBO_TAG_HEAD: case GUMBO_TAG_TITLE: case GUMBO_TAG_SCRIPT: case GUMBO_TAG_STYLE:
    case GUMBO_TAG_IFRAME: case GUMBO_TAG_NOEMBED: case GUMBO_TAG_NOFRAMES: case GUMBO_TAG_AUDIO:
    case GUMBO_TAG_VIDEO: case GUMBO_TAG_SELECT: case GUMBO_TAG_DATALIST: return true;
    case GUMBO_TAG_BUTTON: return !is_button_with_content(node);
    default: return is_closed_dialog(node);
    }
    // clang-format on
}

bool markdown_html_is_segment(const GumboNode *node) {
    const char *id = node->type == GUMBO_NODE_ELEMENT ? markdown_html_attribute(node, "id") : NULL;
    const char *colon = id ? strrchr(id, ':') : NULL;
    /* Rows and cells come in a hidden table. */
    return colon && colon > id && colon[-1] == 'S' &&
           (markdown_html_attribute(node, "hidden") || html_tag(node) == GUMBO_TAG_TBODY ||
            html_tag(node) == GUMBO_TAG_TR);
}

bool markdown_html_is_hidden(const GumboNode *node) {
    if (node->type != GUMBO_NODE_ELEMENT)
        return !markdown_html_text(node);
    if (never_shows_text(node))
        return true;
    /* A page that hides all of itself does so only until its scripts have run. */
    if (!node->v.element.attributes.length || html_tag(node) == GUMBO_TAG_BODY)
        return false;
    /* MediaWiki hides each formula behind a picture of it, and the picture from screen readers. */
    if (markdown_html_attribute_has(node, "class", "mwe-math-mathml-a11y"))
        return false;
    bool is_marked = (markdown_html_attribute(node, "hidden") &&
                      !markdown_html_attribute_has(node, "hidden", "until-found")) ||
                     markdown_html_attribute_has(node, "aria-hidden", "true") ||
                     style_hides(markdown_html_attribute(node, "style"));
    /* The tabs that are not in front are as much a part of the page as the one that is. */
    return is_marked && !markdown_html_attribute_has(node, "role", "tabpanel") &&
           !markdown_html_is_segment(node);
}

static bool has_own_footer(const GumboNode *node) {
    switch (html_tag(node)) {
    case GUMBO_TAG_ARTICLE:
    case GUMBO_TAG_ASIDE:
    case GUMBO_TAG_BLOCKQUOTE:
    case GUMBO_TAG_FIGURE:
    case GUMBO_TAG_LI:
    case GUMBO_TAG_MAIN:
    case GUMBO_TAG_SECTION: return true;
    default: return markdown_html_attribute_has(node, "role", "article main");
    }
}

static bool is_link(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_A && markdown_html_attribute(node, "href");
}

static bool opens_popup(const GumboNode *node) {
    return markdown_html_attribute_has(node, "aria-haspopup", "true menu");
}

static bool is_part_of_menu(const GumboNode *node) {
    return is_link(node) || opens_popup(node) || markdown_html_is_hidden(node);
}

static bool starts_with_popup(const GumboNode *node) {
    const GumboNode *first = html_child(node, 0);
    if (first && first->type == GUMBO_NODE_WHITESPACE)
        first = html_child(node, 1);
    return first && opens_popup(first);
}

/* One inside is judged by itself, so that nothing is searched once for each level. */
static bool rules_out_menu(const GumboNode *node) {
    return is_words(node) || starts_with_popup(node);
}

/* A control that pops something up, and after it nothing but links, such as a list of languages. */
static bool is_popup_menu(const GumboNode *node) {
    return starts_with_popup(node) && !markdown_html_find(node, rules_out_menu, is_part_of_menu) &&
           markdown_html_find(node, is_link, opens_popup);
}

bool markdown_html_is_dropped(const GumboNode *node) {
    GumboTag tag = html_tag(node);
    if (markdown_html_is_hidden(node) || tag == GUMBO_TAG_NAV ||
        markdown_html_attribute_has(node, "role", "navigation search menu menubar") ||
        markdown_html_attribute_has(node, "class", "mw-editsection mw-jump-link"))
        return true;

    /* Pages older than nav and footer say the same with a class. */
    bool is_generic = tag == GUMBO_TAG_DIV || tag == GUMBO_TAG_TABLE || tag == GUMBO_TAG_UL;
    if (tag == GUMBO_TAG_FOOTER || markdown_html_attribute_has(node, "role", "contentinfo") ||
        (is_generic && markdown_html_attribute_has(node, "class", "footer")))
        return !is_within(node, has_own_footer);
    return is_generic &&
           (markdown_html_attribute_has(
                node, "class", "nav navbar navigation navheader navfooter nav-panel breadcrumbs") ||
            is_popup_menu(node));
}

size_t markdown_html_prose_size(const GumboNode *node, size_t enough) {
    size_t size = is_words(node) ? words_trim(tenon_string_of(markdown_html_text(node))).size : 0;
    const GumboNode *child;
    HTML_EACH_CHILD(child, node) {
        if (size >= enough)
            break;
        if (!is_link(child) && !markdown_html_is_dropped(child))
            size += markdown_html_prose_size(child, enough - size);
    }
    return size;
}

const GumboNode *markdown_html_find(const GumboNode *root, html_test *matches, html_test *skips) {
    const GumboNode *child;
    HTML_EACH_CHILD(child, root) {
        if (skips && skips(child))
            continue;
        const GumboNode *found = matches(child) ? child : markdown_html_find(child, matches, skips);
        if (found)
            return found;
    }
    return NULL;
}
