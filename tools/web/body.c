#include "body.h"

#include "ascii.h"
#include "charset.h"
#include "markdown.h"
#include "parse.h"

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
    if (web_starts_with(type, "text/") ||
        web_is_among(type, "application/json application/xml application/xhtml+xml"))
        return true;
    for (size_t i = 0; i < bytes.size; i++) {
        char byte = bytes.data[i];
        if ((unsigned char)byte < ' ' && !web_is_space(byte) && byte != '\x1b')
            return false;
    }
    return true;
}

static bool is_html(tenon_string type, tenon_string bytes) {
    if (type.size)
        return web_is_among(type, "text/html application/xhtml+xml");
    tenon_string start = web_trim(bytes);
    return web_starts_with(start, "<!doctype html") || web_starts_with(start, "<html");
}

static tenon_string decode(tenon_call *call, tenon_string bytes, tenon_string charset,
                           tenon_buffer *notes) {
    struct web_decoded decoded = web_decode(call, bytes, charset);
    const char *name = tenon_excerpt(call, charset);
    if (decoded.unknown)
        web_note(notes, "The charset '%s' is not known here, so the body was read as UTF-8.", name);
    if (decoded.replaced)
        web_note(notes, "Bytes that are not valid %s became U+FFFD (%zu in all).",
                 decoded.unknown ? "UTF-8" : name, decoded.replaced);
    return decoded.text;
}

static tenon_string as_markdown(tenon_call *call, tenon_string html, const struct web_url *url,
                                tenon_buffer *notes) {
    struct web_markdown markdown = web_markdown_of(call, html, url);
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

tenon_string web_body_text(tenon_call *call, const struct web_response *response,
                           const struct web_url *url, bool raw, tenon_buffer *notes) {
    tenon_string bytes = tenon_buffer_string(response->body);
    if (!bytes.size)
        return bytes;

    const char *parameters = response->content_type ? response->content_type : "";
    tenon_string type = web_next_word(&parameters, WEB_SPACES ";,");
    tenon_string charset = web_charset_of_mark(&bytes);
    if (!charset.size)
        charset = web_charset_of_type(parameters);
    bool wide = web_starts_with(charset, "UTF-16") || web_starts_with(charset, "UTF-32");
    if (!wide && !is_text(type, bytes)) {
        web_note(notes, "The body is not text, so it is left out.");
        return tenon_string_of("");
    }

    if (!charset.size && is_html(type, bytes))
        charset = web_html_charset(call, bytes);
    tenon_string text =
        decode(call, bytes, charset.size ? charset : tenon_string_of("UTF-8"), notes);
    return !raw && is_html(type, text) ? as_markdown(call, text, url, notes) : text;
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
        text = web_from(text, character_size(*text.data));

    size_t size = 0;
    for (size_t used = 0; size < text.size && index - start < length; index++) {
        used += size_in_json(text.data + size);
        if (used > room && size)
            break;
        size += character_size(text.data[size]);
    }
    return (struct web_page){{text.data, size}, index, size == text.size};
}
