/* parse.h - HTML through gumbo, within bounds.
 *
 * Like libcurl, gumbo is loaded by the call that needs it: even linked statically, its tables take
 * some five hundred relocations at every start.
 */
#ifndef TENON_WEB_PARSE_H
#define TENON_WEB_PARSE_H

#include "html.h"

#define WEB_TOO_COMPLEX "it is too deeply nested or too complex"

/* Returns the html element, which lasts as long as the call and is shallow enough to recurse
 * over. Or returns NULL, and `failure` completes "The page was not converted, because". */
const GumboNode *web_html_parse(tenon_call *call, tenon_string html, const char **failure);

/* The charset that a meta element near the start of these bytes names, or nothing. */
tenon_string web_html_charset(tenon_call *call, tenon_string bytes);

#endif
