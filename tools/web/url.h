/* url.h - URLs as libcurl reads them, so that what is checked is what is requested. */
#ifndef TENON_WEB_URL_H
#define TENON_WEB_URL_H

#include "libcurl.h"
#include "markdown/markdown.h"

/* All of it lasts as long as the call. A part that is absent is NULL. */
struct web_url {
    CURLU *handle;    /* without the user and password */
    const char *text; /* likewise, and without a fragment */
    const char *scheme, *host, *port;
    const char *user, *password; /* decoded */
};

/* Reads an http or https URL, which may be relative if there is a `base`. */
CURLUcode web_url_parse(tenon_call *call, const struct web_url *base, const char *reference,
                        struct web_url *url);

bool web_url_same_origin(const struct web_url *one, const struct web_url *other);

/* Resolves a page's links against `base`, which the page may move. A link that has a scheme, or
 * cannot be read, stays as it is. */
struct web_base {
    tenon_call *call;
    struct web_url url;
};
struct markdown_links web_links_from(struct web_base *base);

#endif
