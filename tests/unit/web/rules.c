/* rules.c - the address and host rules, as pure functions. No socket is opened here. */
#include "unit.h"

#include "address.h"
#include "hosts.h"
#include "route.h"

#include <stdio.h>
#include <uv.h>

static bool is_public(const char *text) {
    struct sockaddr_in four = {.sin_family = AF_INET};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    if (uv_inet_pton(AF_INET, text, &four.sin_addr) == 0)
        return web_address_is_public((struct sockaddr *)&four);
    ck_assert_msg(uv_inet_pton(AF_INET6, text, &six.sin6_addr) == 0, "%s is no address", text);
    return web_address_is_public((struct sockaddr *)&six);
}

/* Checks an IPv4 address by itself, and inside each kind of IPv6 address that carries one. */
static void expect_ipv4(uint32_t address, bool expected) {
    char dotted[16], forms[4][64];
    uv_inet_ntop(AF_INET, &(uint32_t){htonl(address)}, dotted, sizeof dotted);
    snprintf(forms[0], sizeof *forms, "%s", dotted);
    snprintf(forms[1], sizeof *forms, "::ffff:%s", dotted);
    snprintf(forms[2], sizeof *forms, "64:ff9b::%s", dotted);
    snprintf(forms[3], sizeof *forms, "2002:%x:%x::808:808", address >> 16, address & 0xffff);
    for (size_t i = 0; i < TENON_COUNT(forms); i++)
        ck_assert_msg(is_public(forms[i]) == expected, "%s is misjudged", forms[i]);
}

static const char *const reserved_ipv4[][2] = {
    {"0.0.0.0", "0.255.255.255"},       {"10.0.0.0", "10.255.255.255"},
    {"100.64.0.0", "100.127.255.255"},  {"127.0.0.0", "127.255.255.255"},
    {"169.254.0.0", "169.254.255.255"}, {"172.16.0.0", "172.31.255.255"},
    {"192.0.0.0", "192.0.0.255"},       {"192.0.2.0", "192.0.2.255"},
    {"192.168.0.0", "192.168.255.255"}, {"198.18.0.0", "198.19.255.255"},
    {"198.51.100.0", "198.51.100.255"}, {"203.0.113.0", "203.0.113.255"},
    {"224.0.0.0", "255.255.255.255"},
};

static uint32_t number_of(const char *dotted) {
    struct in_addr address;
    ck_assert_int_eq(inet_pton(AF_INET, dotted, &address), 1);
    return ntohl(address.s_addr);
}

START_TEST(ipv4_ranges_end_exactly) {
    uint32_t first = number_of(reserved_ipv4[_i][0]), last = number_of(reserved_ipv4[_i][1]);
    expect_ipv4(first, false);
    expect_ipv4(last, false);
    if (first > 0)
        expect_ipv4(first - 1, true);
    if (last < UINT32_MAX)
        expect_ipv4(last + 1, true);
}

START_TEST(ipv4_outside_the_ranges_is_public) {
    uint32_t ranges[TENON_COUNT(reserved_ipv4)][2];
    for (size_t i = 0; i < TENON_COUNT(ranges); i++)
        for (size_t end = 0; end < 2; end++)
            ranges[i][end] = number_of(reserved_ipv4[i][end]);

    uint64_t seed = 6;
    for (int round = 0; round < 2000; round++) {
        uint32_t address = (uint32_t)unit_random(&seed);
        bool reserved = false;
        for (size_t i = 0; i < TENON_COUNT(ranges); i++)
            reserved |= address >= ranges[i][0] && address <= ranges[i][1];
        expect_ipv4(address, !reserved);
    }
}

static const struct {
    const char *address;
    bool is_public;
} ipv6[] = {
    {"::", false},
    {"::1", false},
    {"::8.8.8.8", false},
    {"::ffff:0:8.8.8.8", false},
    {"::1:ffff:8.8.8.8", false},
    {"64:ff9b:1::8.8.8.8", false},
    {"100::1", false},
    {"1fff:ffff::", false},
    {"2000::", true},
    {"2000:ffff::", true},
    {"2001::", false},
    {"2001:1ff:ffff::", false},
    {"2001:200::", true},
    {"2001:db7:ffff::", true},
    {"2001:db8::", false},
    {"2001:db8:ffff::", false},
    {"2001:db9::", true},
    {"2003::", true},
    {"3ffe:ffff::", true},
    {"3fff::", false},
    {"3fff:fff:ffff::", false},
    {"3fff:1000::", true},
    {"4000::", false},
    {"fc00::1", false},
    {"fdff::1", false},
    {"fe80::1", false},
    {"ff02::1", false},
};

START_TEST(ipv6_ranges_end_exactly) {
    ck_assert_msg(is_public(ipv6[_i].address) == ipv6[_i].is_public, "%s", ipv6[_i].address);
}

START_TEST(other_families_are_not_public) {
    ck_assert(!web_address_is_public(&(struct sockaddr){.sa_family = AF_UNIX}));
}

START_TEST(a_proxy_is_given_a_public_address) {
    struct sockaddr_in inside, outside;
    struct sockaddr_in6 six;
    ck_assert(!uv_ip4_addr("10.0.0.1", 0, &inside) && !uv_ip4_addr("11.0.0.1", 0, &outside) &&
              !uv_ip6_addr("2000::1", 0, &six));
    struct addrinfo third = {.ai_addr = (struct sockaddr *)&outside};
    struct addrinfo second = {.ai_addr = (struct sockaddr *)&six};
    struct addrinfo first = {.ai_addr = (struct sockaddr *)&inside};
    ck_assert_ptr_null(web_pick_public(&first));
    first.ai_next = &second;
    ck_assert_ptr_eq(web_pick_public(&first), &six);
    second.ai_next = &third;
    ck_assert_ptr_eq(web_pick_public(&first), &outside);
}

static const struct {
    const char *pattern, *host;
    enum web_grant grant;
} grants[] = {
    {"example.com", "example.com", WEB_ANY_ADDRESS},
    {"Example.COM.", "eXample.com", WEB_ANY_ADDRESS},
    {"example.com", "example.com.", WEB_ANY_ADDRESS},
    {"example.com", "example.com..", WEB_NOT_ALLOWED},
    {"example.com", "www.example.com", WEB_NOT_ALLOWED},
    {"example.com", "example.com.test", WEB_NOT_ALLOWED},
    {"example.com", "example.co", WEB_NOT_ALLOWED},
    {"*.example.com", "a.example.com", WEB_PUBLIC_ONLY},
    {"*.example.com.", "a.b.EXAMPLE.com", WEB_PUBLIC_ONLY},
    {"*.example.com", "a.example.com.", WEB_PUBLIC_ONLY},
    {"*.example.com", "*.example.com", WEB_PUBLIC_ONLY},
    {"*.example.com", "example.com", WEB_NOT_ALLOWED},
    {"*.example.com", ".example.com", WEB_NOT_ALLOWED},
    {"*.example.com", "anexample.com", WEB_NOT_ALLOWED},
    {"*.example.com", "a.example.com.test", WEB_NOT_ALLOWED},
    {"*", "example.com", WEB_PUBLIC_ONLY},
    {"*", "*", WEB_PUBLIC_ONLY},
    {"*.0.0.1", "127.0.0.1", WEB_PUBLIC_ONLY},
    {"127.0.0.1", "127.0.0.1", WEB_ANY_ADDRESS},
    {"127.0.0.1", "127.0.0.10", WEB_NOT_ALLOWED},
    {"127.0.0.1", "localhost", WEB_NOT_ALLOWED},
    {"::1", "[::1]", WEB_ANY_ADDRESS},
    {"[0:0:0:0:0:0:0:1]", "[::1]", WEB_ANY_ADDRESS},
    {"::1", "[::2]", WEB_NOT_ALLOWED},
};

START_TEST(patterns_match_hosts) {
    const struct web_hosts hosts = {.patterns = &grants[_i].pattern, .count = 1};
    ck_assert(web_is_host_pattern(grants[_i].pattern));
    ck_assert_int_eq(web_hosts_grant(&hosts, grants[_i].host), grants[_i].grant);
}

START_TEST(a_name_counts_for_itself_beside_a_wildcard) {
    const char *const patterns[] = {"*", "nas.test", "*"};
    const struct web_hosts hosts = {.patterns = patterns, .count = TENON_COUNT(patterns)};
    ck_assert_int_eq(web_hosts_grant(&hosts, "nas.test"), WEB_ANY_ADDRESS);
    ck_assert_int_eq(web_hosts_grant(&hosts, "printer.test"), WEB_PUBLIC_ONLY);
}

static const char *const not_patterns[] = {
    "",
    ".",
    "*.",
    "**",
    "*a.test",
    "a.*.test",
    ".a.test",
    "a..test",
    "a.test:80",
    "http://a.test",
    "a.test/",
    "a.test,b.test",
    "a.test b.test",
    "me@a.test",
    "[",
    "[]",
    "[::1]:80",
    "10.0.0.0/8",
};

START_TEST(what_cannot_match_is_no_pattern) {
    ck_assert_msg(!web_is_host_pattern(not_patterns[_i]), "%s", not_patterns[_i]);
}

void unit_suite(TCase *tests) {
    tcase_add_loop_test(tests, ipv4_ranges_end_exactly, 0, TENON_COUNT(reserved_ipv4));
    tcase_add_test(tests, ipv4_outside_the_ranges_is_public);
    tcase_add_loop_test(tests, ipv6_ranges_end_exactly, 0, TENON_COUNT(ipv6));
    tcase_add_test(tests, other_families_are_not_public);
    tcase_add_test(tests, a_proxy_is_given_a_public_address);
    tcase_add_loop_test(tests, patterns_match_hosts, 0, TENON_COUNT(grants));
    tcase_add_test(tests, a_name_counts_for_itself_beside_a_wildcard);
    tcase_add_loop_test(tests, what_cannot_match_is_no_pattern, 0, TENON_COUNT(not_patterns));
}
