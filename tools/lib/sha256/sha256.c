#include "sha256.h"

#include <nettle/sha2.h>
#include <nettle/version.h>

void sha256_of(tenon_string bytes, uint8_t digest[SHA256_BYTES]) {
    struct sha256_ctx state;
    sha256_init(&state);
    if (bytes.size)
        sha256_update(&state, bytes.size, (const uint8_t *)bytes.data);
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&state, digest);
#else
    sha256_digest(&state, SHA256_BYTES, digest);
#endif
}
