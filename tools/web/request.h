/* request.h - what is sent: a method, a URL, headers that were checked, and a body. */
#ifndef TENON_WEB_REQUEST_H
#define TENON_WEB_REQUEST_H

#include "url.h"

struct web_header {
    const char *name, *value;
    struct web_header *next;
};

struct web_request {
    const char *method;
    struct web_url url;
    struct web_header *headers;
    tenon_string body;
    bool was_sent; /* at least in part, to this URL or to one that redirected here */
};

static inline bool web_method_is(const struct web_request *request, const char *method) {
    return strcmp(request->method, method) == 0;
}

/* Each of these refuses what cannot be sent as it was meant. The body comes last. */
tenon_result web_request_set_url(tenon_call *call, struct web_request *request, const char *url);
tenon_result web_request_add_header(tenon_call *call, struct web_request *request, const char *name,
                                    tenon_string value);
tenon_result web_request_set_body(tenon_call *call, struct web_request *request, tenon_string body,
                                  tenon_string content_type);

/* Makes it a GET, without the body and the headers that describe one. */
void web_request_become_get(struct web_request *request);

/* The value of the first header of that name, or NULL. */
const char *web_header_value(const struct web_header *headers, const char *name);

#endif
