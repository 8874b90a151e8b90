/* route.h - how a request reaches its host, and how it is kept from addresses that are not public.
 *
 * Without a proxy, each socket's address is checked as it is opened. A proxy would hide that
 * address, so the name is looked up here instead, and the proxy is given the address that passed.
 */
#ifndef TENON_WEB_ROUTE_H
#define TENON_WEB_ROUTE_H

#include "address.h"
#include "url.h"

struct web_route {
    const char *proxy;          /* from the environment, or NULL; libcurl applies no_proxy */
    const char *proxy_variable; /* which one it is from */
    const char *connect_to;     /* for CURLOPT_CONNECT_TO, or NULL */
    bool checks_sockets;
};

tenon_result web_route_choose(tenon_call *call, const struct web_url *url, bool public_only,
                              struct web_route *route);

/* The first public address, of IPv4 if there is one, since any proxy has that. Or NULL. */
const struct sockaddr *web_pick_public(const struct addrinfo *addresses);

tenon_result web_refuse_address(tenon_call *call, const struct web_url *url, const char *address);

#endif
