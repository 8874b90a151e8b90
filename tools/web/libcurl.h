/* libcurl.h - libcurl, loaded by the first call that needs it.
 *
 * It brings some thirty libraries along, which would be most of every start if it were linked.
 */
#ifndef TENON_WEB_LIBCURL_H
#define TENON_WEB_LIBCURL_H

#define CURL_DISABLE_TYPECHECK /* its macros would call the functions by name */
#include <curl/curl.h>
#include <tenon/tenon.h>

// clang-format off
#define WEB_CURL_FUNCTIONS(X)                                                                      \
    X(curl_, easy_init) X(curl_, easy_reset) X(curl_, easy_setopt) X(curl_, easy_perform)          \
    X(curl_, easy_strerror) X(curl_, easy_cleanup) X(curl_, url) X(curl_, url_dup)                 \
    X(curl_, url_set) X(curl_, url_get) X(curl_, url_strerror) X(curl_, url_cleanup) X(curl_, free)
// clang-format on

extern struct web_curl { WEB_CURL_FUNCTIONS(TENON_SYMBOL) } web_curl;

/* Fills web_curl. */
tenon_result web_curl_load(tenon_call *call);

#endif
