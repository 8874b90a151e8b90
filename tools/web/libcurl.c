#include "libcurl.h"

struct web_curl web_curl;

tenon_result web_curl_load(tenon_call *call) {
    tenon_error error;
    if (TENON_LIBRARY_LOAD(&web_curl, WEB_CURL_FUNCTIONS, "libcurl.so.4", &error))
        return tenon_done();
    return tenon_fail(call, "libcurl could not be loaded (%s). Install libcurl 7.80 or later.",
                      error.message);
}
