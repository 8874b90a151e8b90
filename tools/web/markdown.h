/* markdown.h - what a reader would see of an HTML page, as GitHub's kind of Markdown. */
#ifndef TENON_WEB_MARKDOWN_H
#define TENON_WEB_MARKDOWN_H

#include "url.h"

struct web_markdown {
    tenon_string text;
    bool blank;          /* there is no more than a title */
    const char *failure; /* why there is no text, as from web_html_parse; or NULL */
};

/* `html` is valid UTF-8, and `url` is where it came from. */
struct web_markdown web_markdown_of(tenon_call *call, tenon_string html, const struct web_url *url);

#endif
