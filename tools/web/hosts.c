#include "hosts.h"

#include "words/words.h"

#include <uv.h>

/* Takes the address with or without brackets. */
static bool read_ipv6(const char *text, struct in6_addr *address) {
    char bare[INET6_ADDRSTRLEN] = "";
    size_t size = strlen(text);
    if (text[0] == '[' && text[size - 1] == ']') {
        text++;
        size -= 2;
    }
    if (size >= sizeof bare)
        return false;
    memcpy(bare, text, size);
    return !strchr(bare, '%') && uv_inet_pton(AF_INET6, bare, address) == 0;
}

static tenon_string without_final_dot(const char *name) {
    size_t size = strlen(name);
    return (tenon_string){name, size - (size && name[size - 1] == '.')};
}

static bool is_same_host(const char *one, const char *other) {
    struct in6_addr addresses[2];
    if (read_ipv6(one, &addresses[0]) && read_ipv6(other, &addresses[1]))
        return memcmp(&addresses[0], &addresses[1], sizeof *addresses) == 0;
    return words_equal(without_final_dot(one), without_final_dot(other));
}

static bool is_below(const char *host, const char *dotted_domain) {
    tenon_string name = without_final_dot(host), domain = without_final_dot(dotted_domain);
    return name.size > domain.size &&
           words_equal(words_from(name, name.size - domain.size), domain);
}

bool web_is_host_pattern(const char *pattern) {
    struct in6_addr address;
    if (strcmp(pattern, "*") == 0 || read_ipv6(pattern, &address))
        return true;

    const char *name = strncmp(pattern, "*.", 2) == 0 ? pattern + 2 : pattern;
    for (const char *at = name; *at; at++)
        if (!words_is_alphanumeric(*at) && !strchr("-_.", *at) && (unsigned char)*at < 0x80)
            return false;
    return *name && *name != '.' && !strstr(name, "..");
}

enum web_grant web_hosts_grant(const struct web_hosts *hosts, const char *host) {
    enum web_grant grant = WEB_NOT_ALLOWED;
    for (size_t i = 0; i < hosts->count; i++) {
        const char *pattern = hosts->patterns[i];
        if (pattern[0] != '*' && is_same_host(pattern, host))
            return WEB_ANY_ADDRESS;
        if (pattern[0] == '*' && (!pattern[1] || is_below(host, pattern + 1)))
            grant = WEB_PUBLIC_ONLY;
    }
    return grant;
}
