/* sha256.h - the one wrapper of nettle's SHA-256. */
#ifndef TOOLS_SHA256_H
#define TOOLS_SHA256_H

#include <tenon/tenon.h>

enum { SHA256_BYTES = 32 };

void sha256_of(tenon_string bytes, uint8_t digest[SHA256_BYTES]);

#endif
