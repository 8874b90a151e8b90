/* fetch.h - a request followed through its redirects, each of them checked as the first one was. */
#ifndef TENON_WEB_FETCH_H
#define TENON_WEB_FETCH_H

#include "hosts.h"
#include "request.h"
#include "response.h"

enum { WEB_MAX_SECONDS = 30, WEB_MAX_REDIRECTS = 5 };

struct web_fetched {
    struct web_response response;
    double seconds;
    bool redirect_held; /* the response is a redirect that would take the body to another origin */
};

/* Leaves `request` as the last one that was sent. */
tenon_result web_fetch(tenon_call *call, const struct web_hosts *hosts, struct web_request *request,
                       struct web_fetched *fetched);

#endif
