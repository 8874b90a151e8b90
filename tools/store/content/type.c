#include "type.h"

#include "dialect.h"
#include "media/media.h"

/* Whether valid UTF-8 holds DEL, or a C0 or C1 control that is not white space. The loops have no
 * branches, so that compilers make vector code of them. */
static bool has_controls(tenon_string text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    uint8_t found = 0;
    for (size_t i = 0; i < text.size; i++)
        found |= (bytes[i] < '\t') | ((bytes[i] > '\r') & (bytes[i] < ' ')) | (bytes[i] == 0x7f);
    for (size_t i = 1; i < text.size; i++)
        found |= (bytes[i - 1] == 0xc2) & (bytes[i] < 0xa0);
    return found;
}

store_error store_type_of(tenon_string bytes, store_type *type) {
    const media_format *format = media_format_of(bytes);
    type->is_text =
        !media_is_binary(format) && tenon_utf8_prefix(bytes) == bytes.size && !has_controls(bytes);
    type->mime_type = format          ? format->type
                      : type->is_text ? "text/plain"
                                      : "application/octet-stream";
    return type->is_text ? store_dialect_type(bytes, &type->mime_type) : STORE_FINE;
}
