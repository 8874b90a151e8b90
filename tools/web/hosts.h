/* hosts.h - the patterns of --allow-host: a name, an address, *.example.com or *. */
#ifndef TENON_WEB_HOSTS_H
#define TENON_WEB_HOSTS_H

#include <tenon/tenon.h>

struct web_hosts {
    const char *const *patterns;
    size_t count;
    const char *list; /* the patterns as words for a message */
};

enum web_grant {
    WEB_NOT_ALLOWED,
    WEB_PUBLIC_ONLY, /* a wildcard matched */
    WEB_ANY_ADDRESS, /* the user named this very host */
};

/* False for what could never match a host, such as a URL or a name with a port. */
bool web_is_host_pattern(const char *pattern);

/* `host` is as it stands in a parsed URL, so an IPv6 address has its brackets. */
enum web_grant web_hosts_grant(const struct web_hosts *hosts, const char *host);

#endif
