/* markdown.h - what a reader would see of an HTML page, as GitHub's kind of Markdown. */
#ifndef TENON_LIB_MARKDOWN_H
#define TENON_LIB_MARKDOWN_H

#include <tenon/tenon.h>

struct markdown {
    tenon_string text;
    bool blank;          /* there is no more than a title */
    const char *failure; /* completes "The page was not converted, because"; or NULL */
};

/* How a page's relative links are made absolute. */
struct markdown_links {
    void (*set_base)(void *context, const char *reference); /* first, if the page names one */
    const char *(*resolve)(void *context, const char *reference);
    void *context;
};

/* Both parse, so they are for a TENON_ISOLATED call. */

/* `html` is valid UTF-8. */
struct markdown markdown_of_html(tenon_call *call, tenon_string html, struct markdown_links links);

/* The charset that a meta element near the start of these bytes names, or nothing. */
tenon_string markdown_html_charset(tenon_call *call, tenon_string bytes);

#endif
