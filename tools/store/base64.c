#include "base64.h"

#include <nettle/base64.h>

store_error store_base64_read(const char *argument, tenon_string text, tenon_buffer *memory,
                              tenon_string *bytes) {
    const store_error malformed = {STORE_BAD_BASE64, .argument = argument};
    if (text.size % 4)
        return malformed;
    char *room = tenon_buffer_reserve(memory, BASE64_DECODE_LENGTH(text.size));
    if (!room)
        return STORE_ERROR(STORE_NO_MEMORY);

    struct base64_decode_ctx context;
    size_t size;
    base64_decode_init(&context);
    if (!base64_decode_update(&context, &size, (uint8_t *)room, text.size, text.data) ||
        !base64_decode_final(&context))
        return malformed;
    /* nettle passes over white space and a third '=', which leave too few bytes for the text. */
    if (BASE64_ENCODE_RAW_LENGTH(size) != text.size)
        return malformed;

    memory->size = size;
    *bytes = (tenon_string){room, size};
    return STORE_FINE;
}

void store_base64_write(tenon_buffer *out, tenon_string bytes) {
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    char *room = tenon_buffer_reserve(out, size);
    if (room) {
        base64_encode_raw(room, bytes.size, (const uint8_t *)bytes.data);
        out->size += size;
    }
}
