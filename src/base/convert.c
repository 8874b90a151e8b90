/* convert.c - text from one encoding to another, through iconv. */
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <strings.h>
#include <tenon/tenon.h>
#include <unistd.h>

#define NO_CONVERTER ((iconv_t)-1)

enum { PIECE = 64 << 10 };

/* After a slash or a comma iconv reads options, such as one to drop bad bytes in silence. And a
 * name of punctuation alone means the locale's encoding to it. */
static bool is_plain_name(const char *name) {
    char first = tenon_ascii_lower(*name);
    return ((first >= 'a' && first <= 'z') || tenon_ascii_is_digit(first)) && strlen(name) < 64 &&
           !strpbrk(name, "/,");
}

/* With no descriptor to spare, glibc calls every encoding unknown, and from then on for good. It
 * says the same when memory fails it, so a refusal is tried twice. */
static iconv_t open_converter(const char *to, const char *from) {
    int spare = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (spare >= 0)
        close(spare);
    else if (tenon_is_shortage(errno))
        return NO_CONVERTER;
    errno = EINVAL;
    if (!is_plain_name(to) || !is_plain_name(from))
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

/* How many bytes to pass over at a bad one, so as to stay in step. */
static size_t unit_of(const char *encoding) {
    return !strncasecmp(encoding, "UTF-16", 6) ? 2 : !strncasecmp(encoding, "UTF-32", 6) ? 4 : 1;
}

int tenon_buffer_decode(tenon_buffer *out, const char *from, tenon_string bytes, size_t *replaced) {
    *replaced = 0;
    iconv_t converter = open_converter("UTF-8", from);
    if (converter == NO_CONVERTER)
        return errno;
    for (size_t unit = unit_of(from); pour(converter, &bytes, out) == EILSEQ; ++*replaced) {
        size_t skipped = unit < bytes.size ? unit : bytes.size;
        bytes = (tenon_string){bytes.data + skipped, bytes.size - skipped};
        tenon_buffer_puts(out, "\xef\xbf\xbd");
    }
    pour(converter, NULL, out);
    iconv_close(converter);
    return out->failed ? ENOMEM : 0;
}
