/* exchange.h - one request and its response through libcurl, which follows no redirect itself. */
#ifndef TENON_WEB_EXCHANGE_H
#define TENON_WEB_EXCHANGE_H

#include "request.h"
#include "response.h"

/* Keeps connections open from one exchange to the next, until the call ends. NULL on failure. */
CURL *web_client(tenon_call *call);

/* With `public_only`, nothing goes to an address that is not public. A connection is reused only
 * for the host that it was opened for, so it has passed the same check. */
tenon_result web_exchange(tenon_call *call, CURL *client, struct web_request *request,
                          bool public_only, double seconds, struct web_response *response);

#endif
