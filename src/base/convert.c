/* convert.c - text from one encoding to another, through iconv. */
#include <errno.h>
#include <iconv.h>
#include <tenon/tenon.h>

#define NO_CONVERTER ((iconv_t)-1)

enum { PIECE = 64 << 10 };

/* After a slash or a comma iconv reads options, such as one to drop bad bytes in silence. And a
 * name of punctuation alone means the locale's encoding to it. */
static bool is_plain_name(const char *name) {
    return (tenon_ascii_is_letter(*name) || tenon_ascii_is_digit(*name)) && strlen(name) < 64 &&
           !strpbrk(name, "/,");
}

/* With no descriptor to spare, glibc calls every encoding unknown, and from then on for good. It
 * says the same when memory fails it, so a refusal is tried twice. */
static iconv_t open_converter(const char *to, const char *from) {
    tenon_file spare = TENON_NO_FILE;
    int error = tenon_path_open("/dev/null", 0, &spare);
    tenon_file_close(&spare);
    errno = tenon_is_shortage(error) ? error : EINVAL;
    if (errno != EINVAL || !is_plain_name(to) || !is_plain_name(from))
        return NO_CONVERTER;
    iconv_t converter = iconv_open(to, from);
    return converter != NO_CONVERTER ? converter : iconv_open(to, from);
}

/* With no `rest`, ends a shift sequence or gives up a character that was held back. */
static int pour(iconv_t converter, tenon_string *rest, tenon_buffer *out) {
    for (;;) {
        size_t room = rest && rest->size > PIECE ? PIECE : (rest ? rest->size : 0) + 64;
        char *end = tenon_buffer_reserve(out, room);
        if (!end)
            return ENOMEM;
        bool whole = iconv(converter, rest ? (char **)&rest->data : NULL, rest ? &rest->size : NULL,
                           &end, &room) != (size_t)-1;
        out->size = (size_t)(end - out->data);
        if (whole || errno != E2BIG)
            return whole ? 0 : EILSEQ;
    }
}

int tenon_buffer_convert(tenon_buffer *out, const char *to, const char *from, tenon_string *text) {
    iconv_t converter = open_converter(to, from);
    if (converter == NO_CONVERTER)
        return errno;
    int error = pour(converter, text, out);
    if (!error)
        error = pour(converter, NULL, out);
    iconv_close(converter);
    return error;
}

static bool is_family(const char *encoding, const char *family) {
    return tenon_ascii_starts_with(tenon_string_of(encoding), family);
}

static bool has_byte(tenon_string bytes, size_t at, uint8_t low, uint8_t high) {
    return at < bytes.size && (uint8_t)bytes.data[at] >= low && (uint8_t)bytes.data[at] <= high;
}

/* How many bytes the bad character at the start of `bytes` takes, by the rules of the WHATWG
 * Encoding Standard. To pass over fewer would make its tail the head of the next one, and a byte
 * of ASCII after a lead byte is never swallowed, since it may be a quote or a bracket. */
static size_t bad_size(const char *encoding, tenon_string bytes) {
    if (is_family(encoding, "UTF-16") || is_family(encoding, "UTF-32")) {
        size_t unit = is_family(encoding, "UTF-16") ? 2 : 4;
        return unit < bytes.size ? unit : bytes.size;
    }
    if (is_family(encoding, "ISO-2022"))
        return has_byte(bytes, 0, 0x21, 0x7e) && has_byte(bytes, 1, 0x21, 0x7e) ? 2 : 1;

    bool leads = has_byte(bytes, 0, 0x81, 0xfe);
    if (is_family(encoding, "EUC-JP")) {
        if (has_byte(bytes, 0, 0x8f, 0x8f) && has_byte(bytes, 1, 0xa1, 0xfe))
            return 2 + has_byte(bytes, 2, 0x80, 0xff);
        leads = has_byte(bytes, 0, 0x8e, 0x8f) || has_byte(bytes, 0, 0xa1, 0xfe);
    } else if (is_family(encoding, "CP932") || is_family(encoding, "SHIFT")) {
        leads = has_byte(bytes, 0, 0x81, 0x9f) || has_byte(bytes, 0, 0xe0, 0xfc);
    } else if (is_family(encoding, "GB")) {
        if (leads && has_byte(bytes, 1, '0', '9') && has_byte(bytes, 2, 0x81, 0xfe) &&
            has_byte(bytes, 3, '0', '9'))
            return 4;
    } else if (!is_family(encoding, "BIG5") && !is_family(encoding, "CP949") &&
               !is_family(encoding, "EUC")) {
        leads = false;
    }
    return leads && has_byte(bytes, 1, 0x80, 0xff) ? 2 : 1;
}

int tenon_buffer_decode(tenon_buffer *out, const char *from, tenon_string bytes, size_t *replaced) {
    *replaced = 0;
    iconv_t converter = open_converter("UTF-8", from);
    if (converter == NO_CONVERTER)
        return errno;
    for (const char *start = bytes.data; pour(converter, &bytes, out) == EILSEQ;
         start = bytes.data, ++*replaced) {
        /* glibc has already passed over this one character when it reports it. */
        bool is_passed = is_family(from, "CP949") && bytes.data - start >= 2 &&
                         !memcmp(bytes.data - 2, "\xa2\xe8", 2);
        size_t skipped = bytes.size && !is_passed ? bad_size(from, bytes) : 0;
        bytes = (tenon_string){bytes.data + skipped, bytes.size - skipped};
        tenon_buffer_puts(out, "\xef\xbf\xbd");
    }
    pour(converter, NULL, out);
    iconv_close(converter);
    return out->failed ? ENOMEM : 0;
}
