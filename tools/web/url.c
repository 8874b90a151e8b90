#include "url.h"

#include "words/words.h"

#include <errno.h>

/* As in a browser, spaces and letters outside ASCII are taken, and sent percent-encoded. */
enum { LENIENT = CURLU_ALLOW_SPACE | CURLU_URLENCODE };

static const char *part_of(tenon_call *call, CURLU *handle, CURLUPart part, unsigned flags,
                           CURLUcode *error) {
    char *text = NULL;
    CURLUcode code = web_curl.url_get(handle, part, &text, flags);
    if (code && code != CURLUE_NO_USER && code != CURLUE_NO_PASSWORD)
        *error = code;
    const char *copy = text ? tenon_copy(call, tenon_string_of(text)).data : NULL;
    if (text && *text && !*copy)
        *error = CURLUE_OUT_OF_MEMORY;
    web_curl.free(text);
    return copy;
}

/* libcurl may blame the URL for a lack of memory, which only errno then tells. */
static void fail_call_if_starved(tenon_call *call, CURLUcode error) {
    if (error == CURLUE_OUT_OF_MEMORY || (error && errno == ENOMEM))
        tenon_call_buffer(call)->failed = true;
}

/* Some versions of libcurl take a bare fragment for the name of a sibling. */
static bool is_same_document(const char *reference) {
    return reference[0] == '\0' || reference[0] == '#';
}

static void release(void *handle) {
    web_curl.url_cleanup(handle);
}

static tenon_string scheme_of(const char *reference) {
    size_t size = 0;
    while (words_is_alphanumeric(reference[size]) ||
           (reference[size] && strchr("+-.", reference[size])))
        size++;
    bool found = tenon_ascii_is_letter(reference[0]) && reference[size] == ':';
    return (tenon_string){reference, found ? size : 0};
}

CURLUcode web_url_parse(tenon_call *call, const struct web_url *base, const char *reference,
                        struct web_url *url) {
    tenon_string scheme = scheme_of(reference);
    if (scheme.size ? !words_contain("http https", scheme) : !base)
        return CURLUE_UNSUPPORTED_SCHEME;

    CURLU *handle = scheme.size ? web_curl.url() : web_curl.url_dup(base->handle);
    if (!handle || !tenon_defer(call, release, handle))
        return CURLUE_OUT_OF_MEMORY;
    CURLUcode error = CURLUE_OK;
    errno = 0;
    if (!is_same_document(reference))
        error = web_curl.url_set(handle, CURLUPART_URL, reference, LENIENT);
    fail_call_if_starved(call, error);
    if (error)
        return error;

    url->handle = handle;
    url->scheme = part_of(call, handle, CURLUPART_SCHEME, 0, &error);
    url->host = part_of(call, handle, CURLUPART_HOST, 0, &error);
    url->port = part_of(call, handle, CURLUPART_PORT, CURLU_DEFAULT_PORT, &error);
    url->user = part_of(call, handle, CURLUPART_USER, CURLU_URLDECODE, &error);
    url->password = part_of(call, handle, CURLUPART_PASSWORD, CURLU_URLDECODE, &error);

    /* Clearing a part cannot fail. */
    web_curl.url_set(handle, CURLUPART_USER, NULL, 0);
    web_curl.url_set(handle, CURLUPART_PASSWORD, NULL, 0);
    web_curl.url_set(handle, CURLUPART_FRAGMENT, NULL, 0);
    url->text = part_of(call, handle, CURLUPART_URL, 0, &error);
    fail_call_if_starved(call, error);
    return error;
}

bool web_url_same_origin(const struct web_url *one, const struct web_url *other) {
    return strcmp(one->scheme, other->scheme) == 0 && strcmp(one->port, other->port) == 0 &&
           tenon_ascii_is(tenon_string_of(one->host), other->host);
}

static void set_base(void *context, const char *reference) {
    struct web_base *base = context;
    struct web_url url;
    if (web_url_parse(base->call, &base->url, reference, &url) == CURLUE_OK)
        base->url = url;
}

static const char *resolve(void *context, const char *reference) {
    tenon_call *call = ((struct web_base *)context)->call;
    const struct web_url *base = &((struct web_base *)context)->url;
    if (scheme_of(reference).size)
        return reference;
    if (is_same_document(reference))
        return tenon_format(call, "%s%s", base->text, reference);

    errno = 0;
    CURLU *handle = web_curl.url_dup(base->handle);
    CURLUcode error = web_curl.url_set(handle, CURLUPART_URL, reference, LENIENT);
    const char *absolute = error ? NULL : part_of(call, handle, CURLUPART_URL, 0, &error);
    fail_call_if_starved(call, error);
    web_curl.url_cleanup(handle);
    return absolute ? absolute : reference;
}

struct markdown_links web_links_from(struct web_base *base) {
    return (struct markdown_links){set_base, resolve, base};
}
