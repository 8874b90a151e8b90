#include "type.h"

#include "dialect.h"

static const struct {
    const char *prefix; /* '?' is any byte */
    const char *mime_type;
} signatures[] = {
    {"\x89PNG\r\n\x1a\n", "image/png"},
    {"\xff\xd8\xff", "image/jpeg"},
    {"GIF87a", "image/gif"},
    {"GIF89a", "image/gif"},
    {"RIFF????WEBP", "image/webp"},
    {"%PDF-", "application/pdf"},
    {"PK\x03\x04", "application/zip"},
    {"PK\x05\x06", "application/zip"},
    {"PK\x07\x08", "application/zip"},
};

static bool starts_with(tenon_string bytes, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (i == bytes.size || (prefix[i] != '?' && prefix[i] != bytes.data[i]))
            return false;
    return true;
}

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
    for (size_t i = 0; i < TENON_COUNT(signatures); i++) {
        if (starts_with(bytes, signatures[i].prefix)) {
            *type = (store_type){.mime_type = signatures[i].mime_type};
            return STORE_FINE;
        }
    }
    if (tenon_utf8_prefix(bytes) < bytes.size || has_controls(bytes)) {
        *type = (store_type){.mime_type = "application/octet-stream"};
        return STORE_FINE;
    }
    *type = (store_type){.mime_type = "text/plain", .is_text = true};
    return store_dialect_type(bytes, &type->mime_type);
}
