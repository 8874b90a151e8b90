#include "libcurl.h"

#include "library.h"

struct web_curl web_curl;

#define AND_BIND(name) &&web_bind(library, "curl_" #name, &web_curl.name)

tenon_result web_curl_load(tenon_call *call) {
    void *library = dlopen(WEB_LIBCURL, RTLD_LAZY | RTLD_LOCAL);
    if (library WEB_CURL_FUNCTIONS(AND_BIND))
        return tenon_done();
    return tenon_fail(call, "libcurl could not be loaded (%s). Install libcurl 7.80 or later.",
                      dlerror());
}
