#include "formula.h"

/* What stands before an element's first part, before its second, before each later one, and at its
 * end. */
static const struct layout {
    char names[20], before[3][16], after[16];
} layouts[] = {
    {"mfrac", {"\\frac{", "}{"}, "}"},
    {"msup mover", {"{", "}^{"}, "}"},
    {"msub munder", {"{", "}_{"}, "}"},
    {"msubsup munderover", {"{", "}_{", "}^{"}, "}"},
    {"msqrt", {"\\sqrt{"}, "}"},
    {"mroot", {"{", "}^{1/("}, ")}"},
    {"mfenced", {"(", ", ", ", "}, ")"},
    {"mtable", {"\\begin{matrix}", " \\\\ ", " \\\\ "}, "\\end{matrix}"},
    {"mtr", {"", " & ", " & "}, ""},
    {"", {""}, ""},
};

static void write_structure(tenon_buffer *out, const GumboNode *node) {
    const struct layout *layout = layouts;
    while (*layout->names && !markdown_html_is_named(node, layout->names))
        layout++;

    size_t parts = 0;
    const GumboNode *child;
    HTML_EACH_CHILD(child, node) {
        if (child->type == GUMBO_NODE_WHITESPACE || markdown_html_is_hidden(child))
            continue;
        tenon_buffer_puts(out, layout->before[parts]);
        parts += parts + 1 < TENON_COUNT(layout->before);
        if (markdown_html_text(child))
            tenon_buffer_puts(out, markdown_html_text(child));
        else
            write_structure(out, child);
    }
    tenon_buffer_puts(out, parts ? layout->after : "");
}

static bool is_tex(const GumboNode *node) {
    return markdown_html_attribute_has(node, "encoding", "application/x-tex");
}

void markdown_html_formula_write(tenon_buffer *out, const GumboNode *math) {
    const char *alternative = markdown_html_attribute(math, "alttext");
    const GumboNode *tex = markdown_html_find(math, is_tex, NULL);
    if (alternative && *alternative)
        tenon_buffer_puts(out, alternative);
    else
        write_structure(out, tex ? tex : math);
}
