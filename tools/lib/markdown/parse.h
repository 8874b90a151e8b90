/* parse.h - HTML through gumbo, within bounds.
 *
 * gumbo is loaded by the call that needs it: even linked statically, its tables take
 * some five hundred relocations at every start.
 */
#ifndef TENON_MARKDOWN_PARSE_H
#define TENON_MARKDOWN_PARSE_H

#include "html.h"

#define HTML_TOO_COMPLEX "it is too deeply nested or too complex"

/* Returns the html element, which lasts as long as the call and is shallow enough to recurse
 * over. Or returns NULL, and `failure` completes "The page was not converted, because". */
const GumboNode *markdown_html_parse(tenon_call *call, tenon_string html, const char **failure);

#endif
