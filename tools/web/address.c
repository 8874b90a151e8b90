#include "address.h"

#include <tenon/tenon.h>

struct range {
    uint8_t start[16];
    unsigned bits;
};

static const struct range reserved_ipv4[] = {
    {{0}, 8},             /* this network */
    {{10}, 8},            /* private */
    {{100, 64}, 10},      /* carrier NAT */
    {{127}, 8},           /* loopback */
    {{169, 254}, 16},     /* link-local, where clouds keep their metadata */
    {{172, 16}, 12},      /* private */
    {{192, 0, 0}, 24},    /* protocol assignments */
    {{192, 0, 2}, 24},    /* documentation */
    {{192, 168}, 16},     /* private */
    {{198, 18}, 15},      /* benchmarking */
    {{198, 51, 100}, 24}, /* documentation */
    {{203, 0, 113}, 24},  /* documentation */
    {{224}, 3},           /* multicast, future use and broadcast */
};

static const struct range global_ipv6 = {{0x20}, 3};

static const struct range reserved_ipv6[] = {
    {{0x20, 0x01}, 23},             /* protocol assignments, such as Teredo */
    {{0x20, 0x01, 0x0d, 0xb8}, 32}, /* documentation */
    {{0x3f, 0xff}, 20},             /* documentation */
};

/* In these, the IPv4 address that packets end up at follows the prefix. */
static const struct range carrying_ipv4[] = {
    {{[10] = 0xff, 0xff}, 96},      /* mapped */
    {{0x00, 0x64, 0xff, 0x9b}, 96}, /* NAT64 */
    {{0x20, 0x02}, 16},             /* 6to4 */
};

static const struct range *find(const uint8_t *address, const struct range *ranges, size_t count) {
    for (const struct range *range = ranges; range < ranges + count; range++) {
        unsigned whole = range->bits / 8, rest = range->bits % 8;
        if (memcmp(address, range->start, whole) == 0 &&
            (!rest || (address[whole] ^ range->start[whole]) >> (8 - rest) == 0))
            return range;
    }
    return NULL;
}

static bool ipv4_is_public(const uint8_t *address) {
    return !find(address, reserved_ipv4, TENON_COUNT(reserved_ipv4));
}

static bool ipv6_is_public(const uint8_t *address) {
    const struct range *carrier = find(address, carrying_ipv4, TENON_COUNT(carrying_ipv4));
    if (carrier)
        return ipv4_is_public(address + carrier->bits / 8);
    return find(address, &global_ipv6, 1) &&
           !find(address, reserved_ipv6, TENON_COUNT(reserved_ipv6));
}

bool web_address_is_public(const struct sockaddr *address) {
    const uint8_t *bytes = (const uint8_t *)address;
    switch (address->sa_family) {
    case AF_INET: return ipv4_is_public(bytes + offsetof(struct sockaddr_in, sin_addr));
    case AF_INET6: return ipv6_is_public(bytes + offsetof(struct sockaddr_in6, sin6_addr));
    default: return false;
    }
}

void web_address_write(const struct sockaddr *address, char text[WEB_ADDRESS_SIZE]) {
    if (uv_ip_name(address, text, WEB_ADDRESS_SIZE) != 0)
        memcpy(text, "?", sizeof "?");
}
