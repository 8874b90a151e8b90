#include "route.h"

#include <stdlib.h>

/* In curl's order. It passes over HTTP_PROXY, which a visitor can set for a CGI program. */
static void find_proxy(const struct web_url *url, struct web_route *route) {
    static const struct {
        const char *scheme, *variable;
    } proxies[] = {
        {"http", "http_proxy"}, {"https", "https_proxy"}, {"https", "HTTPS_PROXY"},
        {NULL, "all_proxy"},    {NULL, "ALL_PROXY"},
    };
    for (size_t i = 0; i < TENON_COUNT(proxies) && !route->proxy; i++) {
        const char *value = getenv(proxies[i].variable);
        if (value && *value && (!proxies[i].scheme || !strcmp(proxies[i].scheme, url->scheme)))
            *route = (struct web_route){.proxy = value, .proxy_variable = proxies[i].variable};
    }
}

const struct sockaddr *web_pick_public(const struct addrinfo *addresses) {
    const struct sockaddr *first = NULL;
    for (; addresses; addresses = addresses->ai_next) {
        if (!web_address_is_public(addresses->ai_addr))
            continue;
        if (addresses->ai_addr->sa_family == AF_INET)
            return addresses->ai_addr;
        first = first ? first : addresses->ai_addr;
    }
    return first;
}

static int look_up(const char *name, struct addrinfo **addresses) {
    uv_loop_t loop;
    uv_getaddrinfo_t request = {0};
    int error = uv_loop_init(&loop);
    if (error)
        return error;
    error = uv_getaddrinfo(&loop, &request, NULL, name, NULL,
                           &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    *addresses = request.addrinfo;
    uv_loop_close(&loop);
    return error;
}

static tenon_result pin_address(tenon_call *call, const struct web_url *url,
                                struct web_route *route) {
    const char *name = url->host;
    if (*name == '[')
        name = tenon_copy(call, (tenon_string){name + 1, strlen(name) - 2}).data;
    struct addrinfo *addresses;
    int error = look_up(name, &addresses);
    if (error) {
        const char *host = tenon_excerpt(call, tenon_string_of(url->host));
        return tenon_refuse(call,
                            "The host %s could not be looked up (%s), so it is not known to be "
                            "public. Check its spelling. If only the proxy can find it, the user "
                            "can allow it by starting the server with --allow-host %s.",
                            host, uv_strerror(error), host);
    }

    const struct sockaddr *chosen = web_pick_public(addresses);
    char address[WEB_ADDRESS_SIZE];
    web_address_write(chosen ? chosen : addresses->ai_addr, address);
    bool is_public = chosen != NULL;
    uv_freeaddrinfo(addresses);
    if (!is_public)
        return web_refuse_address(call, url, address);
    route->connect_to = tenon_format(call, strchr(address, ':') ? "::[%s]:" : "::%s:", address);
    return *route->connect_to ? tenon_done() : tenon_no_memory(call);
}

tenon_result web_route_choose(tenon_call *call, const struct web_url *url, bool public_only,
                              struct web_route *route) {
    *route = (struct web_route){.checks_sockets = public_only};
    find_proxy(url, route);
    return public_only && route->proxy ? pin_address(call, url, route) : tenon_done();
}

tenon_result web_refuse_address(tenon_call *call, const struct web_url *url, const char *address) {
    const char *host = tenon_excerpt(call, tenon_string_of(url->host));
    return tenon_refuse(call,
                        "The host %s has the address %s, which is not public. A wildcard allows "
                        "only public addresses: the user can allow this host by starting the "
                        "server with --allow-host %s.",
                        host, address, host);
}
