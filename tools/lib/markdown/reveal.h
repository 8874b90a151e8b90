/* reveal.h - shows what a page hides only until its scripts have run. */
#ifndef TENON_MARKDOWN_REVEAL_H
#define TENON_MARKDOWN_REVEAL_H

#include "html.h"

/* Changes the tree. Returns false if it gave up at HTML_MAX_DEPTH, or without memory. */
bool markdown_html_reveal(tenon_call *call, GumboNode *root);

#endif
