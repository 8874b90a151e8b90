#include "request.h"

#include "words/words.h"

/* RFC 9110, section 5.6.2. */
static bool is_token(const char *name) {
    for (const char *at = name; *at; at++)
        if (!words_is_alphanumeric(*at) && !strchr("!#$%&'*+-.^_`|~", *at))
            return false;
    return *name != '\0';
}

tenon_result web_request_set_url(tenon_call *call, struct web_request *request, const char *url) {
    tenon_string text = tenon_copy(call, words_trim(tenon_string_of(url)));
    CURLUcode error = web_url_parse(call, NULL, text.data, &request->url);
    if (error == CURLUE_OUT_OF_MEMORY)
        return tenon_no_memory(call);
    if (error == CURLUE_UNSUPPORTED_SCHEME)
        return tenon_refuse(call, "The URL '%s' must start with http:// or https://.",
                            tenon_excerpt(call, text));
    if (error)
        return tenon_refuse(call,
                            "The URL '%s' is malformed: %s. Send one like "
                            "https://example.com/path?query.",
                            tenon_excerpt(call, text), web_curl.url_strerror(error));
    return tenon_done();
}

tenon_result web_request_add_header(tenon_call *call, struct web_request *request, const char *name,
                                    tenon_string value) {
    if (!is_token(name))
        return tenon_refuse(call,
                            "'%s' is not a header name. Use letters, digits and hyphens, with no "
                            "colon, space or line break.",
                            tenon_excerpt(call, tenon_string_of(name)));
    /* After a refused Expect, libcurl would send the request again of its own accord. */
    if (words_contain("Host Content-Length Transfer-Encoding Expect", tenon_string_of(name)))
        return tenon_refuse(call, "The header %s follows from the URL and the body. Leave it out.",
                            name);
    /* The value may be a secret, so the message does not repeat it. */
    if (strcspn(value.data, "\r\n") < value.size)
        return tenon_refuse(call, "The value of the header %s holds a CR, LF or NUL. Remove it.",
                            tenon_excerpt(call, tenon_string_of(name)));

    struct web_header *header = tenon_alloc(call, 1, sizeof *header);
    tenon_string trimmed = tenon_copy(call, words_trim(value));
    if (!header || trimmed.size != words_trim(value).size)
        return tenon_no_memory(call);
    *header = (struct web_header){name, trimmed.data, request->headers};
    request->headers = header;
    return tenon_done();
}

tenon_result web_request_set_body(tenon_call *call, struct web_request *request, tenon_string body,
                                  tenon_string content_type) {
    if (body.size && (web_method_is(request, "GET") || web_method_is(request, "HEAD")))
        return tenon_refuse(call,
                            "A %s request has no body. Leave it out, or use POST, PUT or PATCH.",
                            request->method);
    request->body = body;

    const char *declared = web_header_value(request->headers, "Content-Type");
    if (declared && content_type.size && !tenon_ascii_is(content_type, declared))
        return tenon_refuse(call,
                            "content_type is '%s', but the header Content-Type is '%s'. Give only "
                            "one of them.",
                            tenon_excerpt(call, content_type),
                            tenon_excerpt(call, tenon_string_of(declared)));
    if (declared || (!body.size && !content_type.size))
        return tenon_done();
    return web_request_add_header(call, request, "Content-Type",
                                  content_type.size ? content_type
                                                    : tenon_string_of("application/json"));
}

void web_request_become_get(struct web_request *request) {
    request->method = "GET";
    request->body = (tenon_string){0};
    for (struct web_header **link = &request->headers; *link;) {
        if (tenon_ascii_starts_with(tenon_string_of((*link)->name), "Content-"))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

const char *web_header_value(const struct web_header *headers, const char *name) {
    for (; headers; headers = headers->next)
        if (tenon_ascii_is(tenon_string_of(headers->name), name))
            return headers->value;
    return NULL;
}
