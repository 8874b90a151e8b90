#include "body.h"

#include "charset/charset.h"
#include "document/document.h"
#include "words/words.h"

void web_note(tenon_buffer *notes, const char *format, ...) {
    if (notes->size)
        tenon_buffer_putc(notes, ' ');
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(notes, format, values);
    va_end(values);
}

/* Too many types are text for any list, so the others are judged by the control bytes that text
 * does not use (the WHATWG MIME Sniffing Standard). */
static bool is_text(tenon_string type, tenon_string bytes) {
    if (tenon_ascii_starts_with(type, "text/") ||
        words_contain("application/json application/xml application/xhtml+xml", type))
        return true;
    for (size_t i = 0; i < bytes.size; i++) {
        char byte = bytes.data[i];
        if ((unsigned char)byte < ' ' && !words_is_space(byte) && byte != '\x1b')
            return false;
    }
    return true;
}

static bool is_html(tenon_string type, tenon_string bytes) {
    if (type.size)
        return words_contain("text/html application/xhtml+xml", type);
    tenon_string start = words_trim(bytes);
    return tenon_ascii_starts_with(start, "<!doctype html") ||
           tenon_ascii_starts_with(start, "<html");
}

/* Returns false if the label is unknown, and then the charset is UTF-8. */
static bool find_charset(tenon_call *call, tenon_string label, tenon_string bytes,
                         struct charset *charset) {
    int error = charset_of_page(tenon_copy(call, label).data, bytes, charset);
    if (tenon_is_shortage(error))
        tenon_call_buffer(call)->failed = true; /* which fails the call */
    if (error)
        charset_of_page(NULL, bytes, charset);
    return !error;
}

static tenon_string repair_utf8(tenon_call *call, tenon_string bytes, size_t *replaced) {
    size_t valid = tenon_utf8_prefix(bytes);
    if (valid == bytes.size)
        return bytes;

    tenon_buffer *text = tenon_call_buffer(call);
    for (; valid < bytes.size; valid = tenon_utf8_prefix(bytes), ++*replaced) {
        tenon_buffer_append(text, bytes.data, valid);
        tenon_buffer_puts(text, "\ufffd");
        bytes = words_from(bytes, valid + 1);
    }
    tenon_buffer_append(text, bytes.data, valid);
    return tenon_buffer_string(text);
}

static tenon_string decode(tenon_call *call, tenon_string bytes, tenon_string label,
                           tenon_buffer *notes) {
    struct charset charset;
    if (!find_charset(call, label, bytes, &charset))
        web_note(notes, "The charset '%s' is not known here, so the body was read as UTF-8.",
                 tenon_excerpt(call, label));

    size_t replaced = 0;
    if (!charset.is_utf8) {
        tenon_buffer *converted = tenon_call_buffer(call);
        converted->failed |= tenon_buffer_decode(converted, charset.name, bytes, &replaced) != 0;
        bytes = tenon_buffer_string(converted);
    }
    /* Even after iconv: from UCS-4, glibc lets through code points that Unicode lacks. */
    tenon_string text = repair_utf8(call, tenon_utf8_skip_bom(bytes), &replaced);
    if (replaced)
        web_note(notes, "Bytes that are not valid %s became U+FFFD (%zu in all).", charset.name,
                 replaced);
    return text;
}

static tenon_string as_markdown(tenon_call *call, tenon_string html, const struct web_url *url,
                                tenon_buffer *notes) {
    struct web_base base = {call, *url};
    struct markdown markdown = markdown_of_html(call, html, web_links_from(&base));
    if (markdown.failure) {
        web_note(notes, "This is the page's HTML. It was not converted, because %s.",
                 markdown.failure);
        return html;
    }
    if (markdown.blank)
        web_note(notes,
                 "The page shows no text without running its scripts; set raw for its HTML.");
    return markdown.text;
}

/* What an XML declaration names. What can be read as ASCII is in no UTF but UTF-8. */
static tenon_string xml_charset(tenon_call *call, tenon_string bytes) {
    static const char separators[] = WORDS_SPACES "=\"'?";
    enum { REACH = 256 };
    const char *end = memchr(bytes.data, '>', bytes.size < REACH ? bytes.size : REACH);
    if (!end || !tenon_ascii_starts_with(bytes, "<?xml "))
        return tenon_string_of("");
    const char *rest =
        tenon_copy(call, (tenon_string){bytes.data, (size_t)(end - bytes.data)}).data;
    tenon_string word;
    do
        word = words_next(&rest, separators);
    while (word.size && !tenon_string_is(word, "encoding"));
    word = words_next(&rest, separators);
    return tenon_ascii_starts_with(word, "utf") ? tenon_string_of("") : word;
}

tenon_string web_body_text(tenon_call *call, const struct web_response *response,
                           const struct web_url *url, bool raw, tenon_buffer *notes) {
    tenon_string bytes = tenon_buffer_string(response->body);
    if (!bytes.size)
        return bytes;

    const char *parameters = response->content_type ? response->content_type : "";
    tenon_string type = words_next(&parameters, WORDS_SPACES ";,");
    tenon_string label = words_charset_parameter(parameters);
    struct charset charset;
    bool is_labelled = find_charset(call, label, bytes, &charset) && label.size;
    if (charset.unit == 1 && !is_text(type, bytes)) {
        web_note(notes, "The body is not text, so it is left out.");
        return tenon_string_of("");
    }

    tenon_string meta = {0};
    if (!is_labelled && is_html(type, bytes))
        meta = markdown_html_charset(call, bytes);
    if (!is_labelled && !meta.size)
        meta = xml_charset(call, bytes);
    tenon_string text = decode(call, bytes, meta.size ? meta : label, notes);
    return !raw && is_html(type, text) ? as_markdown(call, text, url, notes) : text;
}

tenon_string web_document_text(tenon_call *call, tenon_string bytes, size_t characters,
                               tenon_buffer *notes) {
    enum { LONGEST_CHARACTER = 4 };
    struct document_request request = {
        .file = TENON_NO_FILE,
        .head = bytes,
        .scan_advice = "read_media_file shows a page of a saved copy.",
        .bytes = characters < DOCUMENT_MAX_TEXT ? (characters + 2) * LONGEST_CHARACTER : 0};
    struct document_text text = {0};
    tenon_error error;
    int fault = tenon_file_create_scratch(&request.file);
    if (fault || (fault = tenon_file_write(request.file, 0, bytes)))
        tenon_error_set(&error, "no temporary file could hold it: %s", strerror(fault));
    else
        fault = document_read(call, &request, &text, &error);
    tenon_file_close(&request.file);
    if (fault)
        web_note(notes, "The body is left out, since %s.", error.message);

    tenon_buffer *kept = tenon_call_buffer(call);
    tenon_string whole = tenon_buffer_string(&text.bytes);
    tenon_buffer_append(kept, whole.data, fault ? 0 : tenon_utf8_prefix(whole));
    tenon_buffer_free(&text.bytes);
    return tenon_buffer_string(kept);
}

static size_t character_size(char first) {
    unsigned char byte = (unsigned char)first;
    return byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
}

static size_t size_in_json(const char *character) {
    if (*character && strchr("\"\\\b\f\n\r\t", *character))
        return 2;
    size_t size = character_size(*character);
    bool ends_line =
        size == 3 && (memcmp(character, "\u2028", 3) == 0 || memcmp(character, "\u2029", 3) == 0);
    return (unsigned char)*character < ' ' || ends_line ? strlen("\\u0000") : size;
}

struct web_page web_page_of(tenon_string text, size_t start, size_t length, size_t room) {
    size_t index = 0;
    for (; index < start && text.size; index++)
        text = words_from(text, character_size(*text.data));

    size_t size = 0;
    for (size_t used = 0; size < text.size && index - start < length; index++) {
        used += size_in_json(text.data + size);
        if (used > room && size)
            break;
        size += character_size(text.data[size]);
    }
    return (struct web_page){{text.data, size}, index, size == text.size};
}
