/* address.h - which IP addresses belong to the public internet. Nothing here opens a socket. */
#ifndef TENON_WEB_ADDRESS_H
#define TENON_WEB_ADDRESS_H

#include <stdbool.h>
#include <uv.h>

/* False for every family but IPv4 and IPv6. */
bool web_address_is_public(const struct sockaddr *address);

enum { WEB_ADDRESS_SIZE = 64 };
void web_address_write(const struct sockaddr *address, char text[WEB_ADDRESS_SIZE]);

#endif
