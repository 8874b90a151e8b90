/* url.h - URLs as libcurl reads them, so that what is checked is what is requested. */
#ifndef TENON_WEB_URL_H
#define TENON_WEB_URL_H

#include "libcurl.h"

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

/* The scheme that `reference` starts with, or nothing. */
tenon_string web_url_scheme(const char *reference);

/* Where a link leads. One that has a scheme, or cannot be read, is returned as it is. */
const char *web_url_absolute(tenon_call *call, const struct web_url *base, const char *reference);

#endif
