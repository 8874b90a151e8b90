#include "charset.h"

#include "ascii.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* On the web these labels mean a wider charset than iconv gives them, or one that it knows by
 * another name (the WHATWG Encoding Standard). */
static const struct {
    char name[16], labels[80];
} meanings[] = {
    {"UTF-8", "utf8 unicode-1-1-utf-8"},
    {"WINDOWS-1252", "iso-8859-1 iso8859-1 iso_8859-1 latin1 latin-1 l1 ascii us-ascii"},
    {"WINDOWS-1254", "iso-8859-9 latin5"},
    {"ISO-8859-8", "iso-8859-8-i"},
    {"CP874", "windows-874 tis-620 iso-8859-11"},
    {"CP932", "shift_jis shift-jis sjis x-sjis ms932 windows-31j"},
    {"CP949", "euc-kr ks_c_5601-1987 windows-949"},
    {"GB18030", "gb2312 gbk x-gbk"},
    {"UTF-16LE", "utf-16 unicode"},
};

tenon_string web_charset_of_mark(tenon_string *bytes) {
    static const struct {
        char bytes[5], size, charset[9];
    } marks[] = {
        {"\xef\xbb\xbf", 3, "UTF-8"}, {"\xff\xfe\0\0", 4, "UTF-32LE"}, {"\xff\xfe", 2, "UTF-16LE"},
        {"\xfe\xff", 2, "UTF-16BE"},  {"\0\0\xfe\xff", 4, "UTF-32BE"},
    };
    for (size_t i = 0; i < TENON_COUNT(marks); i++) {
        size_t size = (size_t)marks[i].size;
        if (bytes->size >= size && memcmp(bytes->data, marks[i].bytes, size) == 0) {
            *bytes = web_from(*bytes, size);
            return tenon_string_of(marks[i].charset);
        }
    }
    return tenon_string_of("");
}

tenon_string web_charset_of_type(const char *content_type) {
    static const char separators[] = WEB_SPACES ";,=\"'";
    for (tenon_string word; (word = web_next_word(&content_type, separators)).size;)
        if (web_is(word, "charset"))
            return web_next_word(&content_type, separators);
    return tenon_string_of("");
}

static const char *iconv_name(tenon_call *call, tenon_string charset) {
    for (size_t i = 0; i < TENON_COUNT(meanings); i++)
        if (web_is(charset, meanings[i].name) || web_is_among(charset, meanings[i].labels))
            return meanings[i].name;
    return tenon_copy(call, charset).data;
}

static struct web_decoded repair_utf8(tenon_call *call, tenon_string bytes) {
    size_t valid = tenon_utf8_prefix(bytes), replaced = 0;
    if (valid == bytes.size)
        return (struct web_decoded){.text = bytes};

    tenon_buffer *text = tenon_call_buffer(call);
    for (; valid < bytes.size; valid = tenon_utf8_prefix(bytes), replaced++) {
        tenon_buffer_append(text, bytes.data, valid);
        tenon_buffer_puts(text, REPLACEMENT);
        bytes = web_from(bytes, valid + 1);
    }
    tenon_buffer_append(text, bytes.data, valid);
    return (struct web_decoded){.text = tenon_buffer_string(text), .replaced = replaced};
}

struct web_decoded web_decode(tenon_call *call, tenon_string bytes, tenon_string charset) {
    const char *name = iconv_name(call, charset);
    if (strcmp(name, "UTF-8") == 0)
        return repair_utf8(call, bytes);

    size_t replaced;
    tenon_buffer *text = tenon_call_buffer(call);
    int error = tenon_buffer_decode(text, name, bytes, &replaced);
    text->failed |= tenon_is_shortage(error); /* which fails the call */
    bool unknown = error && !text->failed;

    /* From UCS-4, glibc lets through code points that Unicode lacks. */
    struct web_decoded decoded = repair_utf8(call, unknown ? bytes : tenon_buffer_string(text));
    decoded.replaced += replaced;
    decoded.unknown = unknown;
    return decoded;
}
