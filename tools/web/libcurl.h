/* libcurl.h - libcurl, loaded by the first call that needs it.
 *
 * It brings some thirty libraries along, which would be most of every start if it were linked.
 * Loading is not thread-safe, and need not be: each request has a process of its own.
 */
#ifndef TENON_WEB_LIBCURL_H
#define TENON_WEB_LIBCURL_H

#define CURL_DISABLE_TYPECHECK /* its macros would call the functions by name */
#include <curl/curl.h>
#include <tenon/tenon.h>

// clang-format off
#define WEB_CURL_FUNCTIONS(X)                                                                      \
    X(easy_init) X(easy_reset) X(easy_setopt) X(easy_perform) X(easy_strerror) X(easy_cleanup)     \
    X(url) X(url_dup) X(url_set) X(url_get) X(url_strerror) X(url_cleanup) X(free)
// clang-format on

#define WEB_CURL_MEMBER(name) __typeof__(curl_##name) *name;
extern struct web_curl { WEB_CURL_FUNCTIONS(WEB_CURL_MEMBER) } web_curl;

/* Fills web_curl. */
tenon_result web_curl_load(tenon_call *call);

#endif
