#include "base64.h"

#include <nettle/base64.h>

void base64_append_encoded(tenon_buffer *out, tenon_string bytes) {
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    char *room = tenon_buffer_reserve(out, size);
    if (room) {
        base64_encode_raw(room, bytes.size, (const uint8_t *)bytes.data);
        out->size += size;
    }
}

bool base64_append_decoded(tenon_buffer *out, tenon_string text) {
    /* Nettle 4 reads this as the room that there is; Nettle 3 only writes it. */
    size_t size = BASE64_DECODE_LENGTH(text.size);
    char *room = tenon_buffer_reserve(out, size);
    if (!room)
        return false;

    struct base64_decode_ctx context;
    base64_decode_init(&context);
    if (!base64_decode_update(&context, &size, (uint8_t *)room, text.size, text.data) ||
        !base64_decode_final(&context))
        return false;
    /* nettle passes over white space and a third '=', which leave too few bytes for the text. */
    if (BASE64_ENCODE_RAW_LENGTH(size) != text.size)
        return false;
    out->size += size;
    return true;
}
