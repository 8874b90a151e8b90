#include "exchange.h"

#include "decompress.h"
#include "route.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <uv.h>

/* What libcurl's callbacks share. */
struct transfer {
    tenon_call *call;
    struct web_request *request;
    struct web_response *response;
    struct web_route route;
    struct curl_slist connect_to;
    bool tried_an_address;
    int shortage; /* the errno for which there was no socket, or 0 */
    char barred_address[WEB_ADDRESS_SIZE];
    char reason[CURL_ERROR_SIZE];
};

/* The check is made here, on the very address to be connected to, so that neither another
 * spelling nor a name that resolves differently the second time can get round it. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *to) {
    struct transfer *transfer = context;
    (void)purpose;
    if (transfer->route.checks_sockets && !web_address_is_public(&to->addr)) {
        web_address_write(&to->addr, transfer->barred_address);
        return CURL_SOCKET_BAD;
    }
    transfer->tried_an_address = true;
    curl_socket_t opened = socket(to->family, to->socktype, to->protocol);
    transfer->shortage = opened == CURL_SOCKET_BAD && tenon_is_shortage(errno) ? errno : 0;
    return opened;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is libcurl's
static int note_sending(void *context, char *to, char *from, int to_port, int from_port) {
    struct transfer *transfer = context;
    (void)to, (void)from, (void)to_port, (void)from_port;
    transfer->request->was_sent = true;
    return CURL_PREREQFUNC_OK;
}

static size_t take_line(char *data, size_t one, size_t size, void *context) {
    struct transfer *transfer = context;
    tenon_string line = {data, one * size};
    return size && web_response_add_line(transfer->call, transfer->response, line) ? size : 0;
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    struct transfer *transfer = context;
    return web_response_add_body(transfer->response, (tenon_string){data, one * size}) ? size : 0;
}

static bool prepend(tenon_call *call, struct curl_slist **list, const char *line) {
    struct curl_slist *item = tenon_alloc(call, 1, sizeof *item);
    if (!item || !*line) /* a line that could not be formatted is empty */
        return false;
    *item = (struct curl_slist){(char *)line, *list};
    *list = item;
    return true;
}

/* To libcurl "Name:" leaves out a header that it would add, and "Name;" sends an empty one. The
 * request holds its headers latest first, so this puts them back in order. */
static struct curl_slist *header_lines(tenon_call *call, const struct web_header *headers) {
    struct curl_slist *lines = NULL;
    bool ok = prepend(call, &lines, "Expect:") &&
              (web_header_value(headers, "Content-Type") || prepend(call, &lines, "Content-Type:"));
    for (; ok && headers; headers = headers->next)
        ok = prepend(call, &lines,
                     tenon_format(call, "%s%s%s", headers->name, *headers->value ? ": " : ";",
                                  headers->value));
    return ok ? lines : NULL;
}

/* Keeps the first error, since a request must not go out with one of its guards unset. */
#define SET(option, value) (error = error ? error : web_curl.easy_setopt(client, option, value))

static CURLcode set_guards(CURL *client, struct transfer *transfer, double seconds) {
    CURLcode error = CURLE_OK;
    SET(CURLOPT_ERRORBUFFER, transfer->reason);
    SET(CURLOPT_PROXY, transfer->route.proxy ? transfer->route.proxy : "");
    SET(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    transfer->connect_to.data = (char *)transfer->route.connect_to;
    if (transfer->connect_to.data)
        SET(CURLOPT_CONNECT_TO, &transfer->connect_to);
    SET(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    SET(CURLOPT_OPENSOCKETDATA, transfer);
    SET(CURLOPT_PREREQFUNCTION, note_sending);
    SET(CURLOPT_PREREQDATA, transfer);
    SET(CURLOPT_HEADERFUNCTION, take_line);
    SET(CURLOPT_HEADERDATA, transfer);
    SET(CURLOPT_WRITEFUNCTION, take_body);
    SET(CURLOPT_WRITEDATA, transfer);
    SET(CURLOPT_TIMEOUT_MS, seconds > 0.001 ? (long)(seconds * 1000) : 1L); /* 0 is for ever */

#if CURL_AT_LEAST_VERSION(7, 70, 0)
    /* As in browsers, Windows is to refuse a revoked certificate, but not one whose issuer has no
     * list of those or cannot be reached, as is usual behind a company's proxy. */
    SET(CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
#endif
    char authorities[TENON_PATH_MAX];
    if (!uv_os_getenv("SSL_CERT_FILE", authorities, &(size_t){sizeof authorities}) &&
        *authorities) {
        SET(CURLOPT_CAINFO, authorities);
        /* A libcurl that refuses this has no TLS for proxies. */
        web_curl.easy_setopt(client, CURLOPT_PROXY_CAINFO, authorities);
    }
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    /* Without this a timeout waits for a slow resolver. An older library works on without it. */
    web_curl.easy_setopt(client, CURLOPT_QUICK_EXIT, 1L);
#endif
    return error;
}

static CURLcode set_request(CURL *client, const struct web_request *request,
                            struct curl_slist *lines) {
    CURLcode error = CURLE_OK;
    SET(CURLOPT_CURLU, request->url.handle);
    SET(CURLOPT_USERNAME, request->url.user);
    SET(CURLOPT_PASSWORD, request->url.password);
    SET(CURLOPT_USERAGENT, "tenon");
    /* Part of a compressed stream could not be read. */
    SET(CURLOPT_ACCEPT_ENCODING,
        web_header_value(request->headers, "Range") ? "identity" : WEB_ACCEPTED_CODINGS);
    SET(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    SET(CURLOPT_HTTPHEADER, lines);
    SET(CURLOPT_CUSTOMREQUEST, request->method);
    if (web_method_is(request, "HEAD"))
        SET(CURLOPT_NOBODY, 1L);

    /* Servers expect a length with these methods, even of nothing. */
    if (request->body.size || web_method_is(request, "POST") || web_method_is(request, "PUT") ||
        web_method_is(request, "PATCH")) {
        SET(CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        SET(CURLOPT_POSTFIELDS, request->body.size ? request->body.data : "");
    }
    return error;
}

static const char *advice_for(CURLcode error) {
    switch (error) {
    case CURLE_COULDNT_RESOLVE_HOST: return " Check the host's spelling.";
    case CURLE_COULDNT_CONNECT: return " Check the port, and that the server is running.";
    case CURLE_OPERATION_TIMEDOUT: return " Ask for less, or try again later.";
    case CURLE_PEER_FAILED_VERIFICATION:
        return " Its certificate was not accepted. To trust a private authority, the user can name "
               "its file in SSL_CERT_FILE.";
    default: return "";
    }
}

static tenon_result explain(tenon_call *call, const struct transfer *transfer, CURLcode error) {
    const struct web_url *url = &transfer->request->url;
    const char *host = tenon_excerpt(call, tenon_string_of(url->host));
    if (transfer->barred_address[0] && !transfer->tried_an_address)
        return web_refuse_address(call, url, transfer->barred_address);
    if (transfer->shortage)
        return tenon_fail(call, "No connection to %s could be opened: %s.", host,
                          strerror(transfer->shortage));
    if (transfer->response->head_too_large)
        return tenon_fail(call, "The response from %s has over %d lines or %d KiB of headers.",
                          host, WEB_MAX_HEAD_LINES, WEB_MAX_HEAD >> 10);

    /* Of a proxy that it cannot use, libcurl repeats the whole URL, with any password. */
    const char *proxy = transfer->route.proxy_variable;
    bool may_tell = transfer->reason[0] && (!proxy || transfer->tried_an_address);
    const char *reason = may_tell ? transfer->reason : web_curl.easy_strerror(error);
    return tenon_fail(
        call, "The request to %s failed: %s%s%s%s", tenon_excerpt(call, tenon_string_of(url->text)),
        reason, reason[strlen(reason) - 1] == '.' ? "" : ".", advice_for(error),
        proxy && !transfer->request->was_sent ? tenon_format(call, " A proxy is set in %s.", proxy)
                                              : "");
}

/* libcurl reads an international name in the locale's encoding. The process is this call's own. */
static void prepare_for(const char *host) {
    while (*host && (unsigned char)*host < 0x80)
        host++;
    if (*host)
        setlocale(LC_CTYPE, "C.UTF-8"); /* without it, libcurl refuses the name */
}

static void release(void *client) {
    web_curl.easy_cleanup(client);
}

CURL *web_client(tenon_call *call) {
    CURL *client = web_curl.easy_init();
    return client && tenon_defer(call, release, client) ? client : NULL;
}

tenon_result web_exchange(tenon_call *call, CURL *client, struct web_request *request,
                          bool public_only, double seconds, struct web_response *response) {
    struct transfer transfer = {.call = call, .request = request, .response = response};
    TENON_STEP(web_route_choose(call, &request->url, public_only, &transfer.route));
    struct curl_slist *lines = header_lines(call, request->headers);
    if (!web_response_begin(call, response) || !lines)
        return tenon_no_memory(call);

    prepare_for(request->url.host);
    CURLcode error = set_guards(client, &transfer, seconds);
    if (!error)
        error = set_request(client, request, lines);
    if (!error)
        error = web_curl.easy_perform(client);
    web_curl.easy_reset(client); /* it holds pointers to `transfer` */

    if (error && !response->body_cut)
        return explain(call, &transfer, error);
    if (!response->head_ended) /* libcurl takes that for a response without a body */
        return tenon_fail(call,
                          "The request to %s failed: the connection closed in the middle of "
                          "the response's headers.",
                          tenon_excerpt(call, tenon_string_of(request->url.text)));
    return tenon_done();
}
