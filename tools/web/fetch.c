#include "fetch.h"

#include "decompress.h"
#include "exchange.h"

static bool is_redirect(const struct web_response *response) {
    int status = response->status;
    return response->location &&
           (status == 301 || status == 302 || status == 303 || status == 307 || status == 308);
}

static bool goes_on_as_get(const struct web_request *request, int status) {
    if (status == 303)
        return !web_method_is(request, "HEAD");
    return (status == 301 || status == 302) && web_method_is(request, "POST");
}

/* Credentials are for the origin that they were given for, and any header may be one. */
static void move(struct web_request *request, struct web_url to) {
    if (!web_url_same_origin(&request->url, &to)) {
        request->headers = NULL;
        to.user = to.password = NULL;
    } else if (!to.user) {
        to.user = request->url.user;
        to.password = request->url.password;
    }
    request->url = to;
}

static tenon_result refuse_host(tenon_call *call, const struct web_hosts *hosts,
                                const struct web_url *url, bool redirected) {
    const char *host = tenon_excerpt(call, tenon_string_of(url->host));
    const char *cause = redirected ? tenon_format(call, "The response redirects to %s. ",
                                                  tenon_excerpt(call, tenon_string_of(url->text)))
                                   : "";
    return tenon_refuse(call,
                        "%sThe host %s is not allowed. The allowed hosts are: %s. The user can add "
                        "it by starting the server with --allow-host %s.",
                        cause, host, hosts->list, host);
}

static tenon_result read_location(tenon_call *call, const struct web_url *from,
                                  const char *location, struct web_url *to) {
    CURLUcode error = web_url_parse(call, from, location, to);
    if (!error)
        return tenon_done();
    return tenon_refuse(call,
                        "The response redirects to '%s', which is not a valid http or https URL: "
                        "%s.",
                        tenon_excerpt(call, tenon_string_of(location)),
                        web_curl.url_strerror(error));
}

/* Ends a little before the call's deadline, so that the reply can say what took so long. */
static double seconds_allowed(double left) {
    double most = left > 10 ? left - 1 : left * 0.9;
    return most < WEB_MAX_SECONDS ? most : WEB_MAX_SECONDS;
}

tenon_result web_fetch(tenon_call *call, const struct web_hosts *hosts, struct web_request *request,
                       struct web_fetched *fetched) {
    const struct web_response *response = &fetched->response;
    const double start = tenon_clock();
    const double allowed = seconds_allowed(tenon_seconds_left(call));
    CURL *client = web_client(call);
    if (!client)
        return tenon_fail(call, "libcurl could not be started.");

    *fetched = (struct web_fetched){0};
    for (int redirects = 0;; redirects++) {
        enum web_grant grant = web_hosts_grant(hosts, request->url.host);
        if (grant == WEB_NOT_ALLOWED)
            return refuse_host(call, hosts, &request->url, redirects > 0);
        TENON_STEP(web_exchange(call, client, request, grant != WEB_ANY_ADDRESS,
                                allowed - fetched->seconds, &fetched->response));
        fetched->seconds = tenon_clock() - start;
        if (!is_redirect(response))
            return web_decompress(call, &fetched->response);

        struct web_url to = {0};
        TENON_STEP(read_location(call, &request->url, response->location, &to));
        if (goes_on_as_get(request, response->status))
            web_request_become_get(request);
        fetched->redirect_held = request->body.size && !web_url_same_origin(&request->url, &to);
        if (fetched->redirect_held)
            return web_decompress(call, &fetched->response);
        if (redirects == WEB_MAX_REDIRECTS)
            return tenon_refuse(call,
                                "There were more than %d redirects. The next one leads to %s; "
                                "request that to go on.",
                                WEB_MAX_REDIRECTS, tenon_excerpt(call, tenon_string_of(to.text)));
        move(request, to);
    }
}
