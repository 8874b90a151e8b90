/* write.c - JSON straight into a buffer. jansson's writer is slower, and prints 0.1 with 17 digits.
 */
#include "json/write.h"

#include "base/vector.h"

/* Text is escaped in pieces, so that the room kept for the worst case stays small. */
enum { PIECE = 4096, LONGEST_ESCAPE = 6 };

static char *escape_byte(char *to, char byte) {
    static const char letters[128] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    to[0] = '\\';
    to[1] = letters[(int)byte];
    if (to[1])
        return to + 2;
    memcpy(to + 1, "u00", 3);
    to[4] = (char)('0' + (byte >> 4));
    to[5] = "0123456789abcdef"[byte & 15];
    return to + LONGEST_ESCAPE;
}

static void write_valid_text(tenon_buffer *out, const char *at, const char *end) {
    while (at < end) {
        const char *stop = end - at > PIECE ? at + PIECE : end;
        char *to = tenon_buffer_reserve(out, (size_t)(stop - at) * LONGEST_ESCAPE + VECTOR_BLOCK);
        if (!to)
            return;
        for (struct run_ends known = {0}; at < stop;) {
            size_t run = vector_next_run(&known, at, stop, AT_SEPARATOR_TOO, to);
            at += run, to += run;
            if (at == stop)
                break;
            if (*at != '\xE2') {
                to = escape_byte(to, *at++);
            } else if (at[1] == '\x80' && (at[2] == '\xA8' || at[2] == '\xA9')) {
                memcpy(to, at[2] == '\xA8' ? "\\u2028" : "\\u2029", LONGEST_ESCAPE);
                at += 3, to += LONGEST_ESCAPE;
            } else {
                *to++ = *at++;
            }
        }
        out->size = (size_t)(to - out->data);
    }
}

void tenon_json_write_string(tenon_buffer *out, tenon_string text) {
    char *to = tenon_buffer_reserve(out, 1 + text.size + VECTOR_SIZE);
    if (!to)
        return;
    *to = '"';
    out->size++;

    /* Most strings are plain ASCII to their end, which one pass both checks and copies. */
    if (text.size) {
        size_t plain = vector_run(text.data, text.data + text.size, AT_NON_ASCII_TOO, to + 1);
        out->size += plain;
        text = (tenon_string){text.data + plain, text.size - plain};
    }
    while (text.size) {
        size_t passed = tenon_utf8_prefix(text);
        write_valid_text(out, text.data, text.data + passed);
        if (passed < text.size) {
            tenon_buffer_puts(out, "\xEF\xBF\xBD");
            passed++;
        }
        text = (tenon_string){text.data + passed, text.size - passed};
    }
    tenon_buffer_putc(out, '"');
}

void tenon_json_write_key(tenon_buffer *out, const char *key) {
    json_write_comma(out);
    json_write_text(out, key);
    tenon_buffer_putc(out, ':');
}

void tenon_json_write_member(tenon_buffer *out, const char *key, const char *text) {
    if (!text)
        return;
    tenon_json_write_key(out, key);
    json_write_text(out, text);
}

static void break_line(tenon_buffer *out, int indent, int level) {
    size_t spaces = (size_t)indent * (size_t)level;
    char *to = indent ? tenon_buffer_reserve(out, spaces + 1) : NULL;
    if (!to)
        return;
    to[0] = '\n';
    memset(to + 1, ' ', spaces);
    out->size += spaces + 1;
}

static void write_value(tenon_buffer *out, json_t *value, int indent, int level);

static void write_array(tenon_buffer *out, json_t *array, int indent, int level) {
    tenon_buffer_putc(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_write_comma(out);
        break_line(out, indent, level + 1);
        write_value(out, json_array_get(array, i), indent, level + 1);
    }
    if (json_array_size(array))
        break_line(out, indent, level);
    tenon_buffer_putc(out, ']');
}

static void write_object(tenon_buffer *out, json_t *object, int indent, int level) {
    tenon_buffer_putc(out, '{');
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_write_comma(out);
        break_line(out, indent, level + 1);
        tenon_string key = {json_object_iter_key(at), json_object_iter_key_len(at)};
        tenon_json_write_string(out, key);
        tenon_buffer_append(out, ": ", indent ? 2 : 1);
        write_value(out, json_object_iter_value(at), indent, level + 1);
    }
    if (json_object_size(object))
        break_line(out, indent, level);
    tenon_buffer_putc(out, '}');
}

static void write_value(tenon_buffer *out, json_t *value, int indent, int level) {
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT: write_object(out, value, indent, level); break;
    case JSON_ARRAY: write_array(out, value, indent, level); break;
    case JSON_STRING: tenon_json_write_string(out, tenon_json_string(value)); break;
    case JSON_INTEGER: tenon_buffer_integer(out, json_integer_value(value)); break;
    case JSON_REAL: tenon_buffer_number(out, json_real_value(value)); break;
    case JSON_TRUE: tenon_buffer_puts(out, "true"); break;
    case JSON_FALSE: tenon_buffer_puts(out, "false"); break;
    case JSON_NULL: tenon_buffer_puts(out, "null"); break;
    }
}

void tenon_json_write(tenon_buffer *out, const json_t *value, int indent) {
    /* jansson's iterators change nothing, but take no const. */
    write_value(out, (json_t *)value, indent, 0);
}
