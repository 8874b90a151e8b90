/* formula.h - MathML as TeX. Its text alone would mislead: a half would read as 12. */
#ifndef TENON_MARKDOWN_FORMULA_H
#define TENON_MARKDOWN_FORMULA_H

#include "html.h"

/* Appends the TeX that the page gives for this math element, or else spells out its structure. */
void markdown_html_formula_write(tenon_buffer *out, const GumboNode *math);

#endif
