#include "json/scan.h"

#include <stdlib.h>

#include "json/load.h"
#include "json/strings.h"

/* A stand-in is a NUL and then an offset into `lifted`, where a size precedes each string. No text
 * can forge one, because every value that starts with a NUL is lifted, however short. */
#define STAND_IN "\"\\u0000"

/* Under this many bytes, jansson reads a string faster than a stand-in can be swapped. */
enum { LONG_STRING = 40 };

struct scanner {
    tenon_scan *scan;
    const char *copied, *end; /* the skeleton has the text up to `copied` */
};

/* Brings the skeleton up to `from`, and has it go on at `to`. */
static tenon_buffer *replace(struct scanner *scanner, const char *from, const char *to) {
    tenon_buffer_append(&scanner->scan->skeleton, scanner->copied,
                        (size_t)(from - scanner->copied));
    scanner->copied = to;
    return &scanner->scan->skeleton;
}

static bool colon_follows(const char *at, const char *end) {
    while (at < end && tenon_ascii_is_blank(*at))
        at++;
    return at < end && *at == ':';
}

/* Returns the closing quote, or NULL if the string stays where it is. */
static const char *lift_string(struct scanner *scanner, const char *quote) {
    tenon_buffer *lifted = &scanner->scan->lifted;
    size_t offset = lifted->size, size = 0;
    tenon_buffer_append(lifted, &size, sizeof size);
    const char *close = tenon_json_string_decode(quote + 1, scanner->end, lifted);
    if (!close || lifted->failed || colon_follows(close + 1, scanner->end)) {
        lifted->size = offset;
        return NULL;
    }
    size = lifted->size - offset - sizeof size;
    memcpy(lifted->data + offset, &size, sizeof size);

    tenon_buffer *skeleton = replace(scanner, quote, close);
    tenon_buffer_puts(skeleton, STAND_IN);
    tenon_buffer_integer(skeleton, (int64_t)offset);
    return close;
}

static const char *scan_string(struct scanner *scanner, const char *quote) {
    bool escaped = false;
    const char *near = scanner->end - quote > LONG_STRING ? quote + LONG_STRING : scanner->end;
    const char *close = tenon_json_string_end(quote + 1, near, &escaped);
    bool like_stand_in = (size_t)(close - quote) >= strlen(STAND_IN) &&
                         memcmp(quote, STAND_IN, strlen(STAND_IN)) == 0;
    if (close == near || like_stand_in) {
        const char *lifted_until = lift_string(scanner, quote);
        close = lifted_until ? lifted_until : tenon_json_string_end(close, scanner->end, &escaped);
    }
    if (close == scanner->end)
        return close;
    scanner->scan->values += !colon_follows(close + 1, scanner->end);
    return close + 1;
}

static bool is_big_integer(const char *at, const char *end) {
    const char *limit = *at == '-' ? "9223372036854775808" : "9223372036854775807";
    at += *at == '-';
    size_t digits = (size_t)(end - at);
    if (digits < strlen(limit) || (digits == strlen(limit) && memcmp(at, limit, digits) <= 0))
        return false;
    while (at < end && tenon_ascii_is_digit(*at))
        at++;
    return at == end;
}

static bool ends_scalar(char c) {
    static const bool ends[256] = {
        [','] = true, [':'] = true, ['"'] = true,  ['{'] = true,  ['}'] = true, ['['] = true,
        [']'] = true, [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};
    return ends[(unsigned char)c];
}

static const char *scan_scalar(struct scanner *scanner, const char *start, bool keep_big_integers) {
    const char *at = start;
    while (at < scanner->end && !ends_scalar(*at))
        at++;
    if (!keep_big_integers && is_big_integer(start, at))
        tenon_buffer_puts(replace(scanner, at, at), ".0");
    scanner->scan->values++;
    return at;
}

/* The line feed before it stays, and keeps two tokens apart. */
static const char *scan_indentation(struct scanner *scanner, const char *start) {
    const char *at = start;
    while (at < scanner->end && tenon_ascii_is_blank(*at))
        at++;
    if (at > start)
        replace(scanner, start, at);
    return at;
}

bool tenon_scan_text(tenon_scan *scan, tenon_string text, bool keep_big_integers) {
    struct scanner scanner = {scan, text.data, text.data + text.size};
    size_t depth = 0;
    for (const char *at = text.data; at < scanner.end;) {
        if (*at == '"') {
            at = scan_string(&scanner, at);
        } else if (!ends_scalar(*at)) {
            at = scan_scalar(&scanner, at, keep_big_integers);
        } else if (*at == '\n') {
            at = scan_indentation(&scanner, at + 1);
        } else {
            bool opens = *at == '{' || *at == '[', closes = *at == '}' || *at == ']';
            scan->values += opens;
            depth = depth + opens - (closes && depth);
            scan->depth = depth > scan->depth ? depth : scan->depth;
            at++;
        }
        if (scan->depth > TENON_JSON_MAX_DEPTH || scan->values > TENON_JSON_MAX_VALUES)
            return true;
    }
    if (scan->skeleton.size)
        replace(&scanner, scanner.end, scanner.end);
    return !scan->skeleton.failed && !scan->lifted.failed;
}

/* The size of the number that `word` starts with if no double holds it, else 0. */
static size_t huge_number_size(tenon_string word, bool *out_of_memory) {
    json_error_t complaint;
    json_t *value = tenon_json_load(word, JSON_DECODE_INT_AS_REAL, &complaint, out_of_memory);
    bool huge = !value && json_error_code(&complaint) == json_error_numeric_overflow;
    json_decref(value);
    return huge && !*out_of_memory ? (size_t)complaint.position : 0;
}

size_t tenon_scan_zero_huge_numbers(tenon_buffer *text, bool *out_of_memory) {
    size_t first_end = 0;
    const char *end = text->data + text->size;
    for (size_t at = 0, size; at < text->size; at += size) {
        char *word = text->data + at;
        size = 1;
        if (*word == '"')
            size += (size_t)(tenon_json_string_end(word + 1, end, &(bool){false}) - word);
        if (ends_scalar(*word))
            continue;
        while (word + size < end && !ends_scalar(word[size]))
            size++;
        size_t huge = huge_number_size((tenon_string){word, size}, out_of_memory);
        if (!huge)
            continue;
        memset(word, '0', huge);
        word[1] = 'e';
        first_end = first_end ? first_end : at + huge;
    }
    return first_end;
}

static bool restore_string(const tenon_scan *scan, json_t *string) {
    const char *text = json_string_value(string);
    if (text[0] || !json_string_length(string))
        return true;
    size_t size;
    const char *lifted = scan->lifted.data + strtoul(text + 1, NULL, 10);
    memcpy(&size, lifted, sizeof size);
    return json_string_setn_nocheck(string, lifted + sizeof size, size) == 0;
}

bool tenon_scan_restore(const tenon_scan *scan, json_t *value) {
    if (!scan->lifted.size)
        return true;
    if (json_is_string(value))
        return restore_string(scan, value);

    /* jansson takes any other value for an empty array, and for an empty object. */
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!tenon_scan_restore(scan, json_array_get(value, i)))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!tenon_scan_restore(scan, json_object_iter_value(at)))
            return false;
    return true;
}

void tenon_scan_free(tenon_scan *scan) {
    tenon_buffer_free(&scan->skeleton);
    tenon_buffer_free(&scan->lifted);
}
