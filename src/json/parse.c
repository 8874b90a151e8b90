/* parse.c - the scan, and then jansson, which is the judge of what is valid. */
#include "json/parse.h"

#include <stdio.h>
#include <tenon/tenon.h>

#include "json/load.h"
#include "json/scan.h"
#include "json/strings.h"

#define NUMBER_TOO_LARGE "a number is too large; the limit is about 1.8e308"

TENON_PRINTF(3, 4)
static json_t *refuse(tenon_json_error *error, enum tenon_json_fault fault, const char *format,
                      ...) {
    if (!error)
        return NULL;
    *error = (tenon_json_error){.fault = fault};
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return NULL;
}

static json_t *no_memory(tenon_json_error *error) {
    return refuse(error, TENON_JSON_NO_MEMORY, "out of memory");
}

static bool is_inexact(const json_error_t *complaint) {
    return json_error_code(complaint) == json_error_duplicate_key ||
           strncmp(complaint->text, "too big", strlen("too big")) == 0;
}

/* jansson quotes up to the byte at fault, which may be only the start of a character. */
static void drop_broken_characters(char *text) {
    while (*(text += tenon_utf8_prefix(tenon_string_of(text))))
        memmove(text, text + 1, strlen(text));
}

/* Text such as "[12e4567] fix" only starts like JSON. Cut to two digits, any number fits. */
static bool is_valid_but_for_size(tenon_string text, bool *starved) {
    tenon_buffer cut = {0};
    for (const char *at = text.data, *end = at + text.size, *next; at < end; at = next) {
        next = *at == '"' ? tenon_json_string_end(at + 1, end, &(bool){false}) : at;
        next += next < end;
        while (tenon_ascii_is_digit(*at) && next < end && tenon_ascii_is_digit(*next))
            next++;
        tenon_buffer_append(&cut, at, *at != '"' && next - at > 2 ? 2 : (size_t)(next - at));
    }
    json_t *value = tenon_json_load(tenon_buffer_string(&cut), 0, NULL, starved);
    bool valid = value;
    *starved |= cut.failed;
    json_decref(value);
    tenon_buffer_free(&cut);
    return valid;
}

bool tenon_json_is_too_large(const tenon_json_error *error) {
    return error->fault == TENON_JSON_OVER_LIMIT || strcmp(error->message, NUMBER_TOO_LARGE) == 0;
}

static json_t *pass_on(const json_error_t *complaint, bool too_large, tenon_json_error *error) {
    refuse(error, is_inexact(complaint) ? TENON_JSON_INEXACT : TENON_JSON_INVALID, "%s",
           too_large ? NUMBER_TOO_LARGE : complaint->text);
    if (error) {
        drop_broken_characters(error->message);
        error->line = complaint->line;
        error->column = complaint->column;
    }
    return NULL;
}

static json_t *load_scanned(const tenon_scan *scan, tenon_string text, size_t flags,
                            tenon_json_error *error) {
    if (scan->depth > TENON_JSON_MAX_DEPTH)
        return refuse(error, TENON_JSON_OVER_LIMIT,
                      "arrays and objects nest deeper than the limit of %d", TENON_JSON_MAX_DEPTH);
    if (scan->values > TENON_JSON_MAX_VALUES)
        return refuse(error, TENON_JSON_OVER_LIMIT, "there are more values than the limit of %d",
                      TENON_JSON_MAX_VALUES);

    json_error_t complaint;
    bool starved = false;
    tenon_string skeleton = {scan->skeleton.data, scan->skeleton.size};
    json_t *value = tenon_json_load(skeleton.size ? skeleton : text, flags, &complaint, &starved);
    if (value && tenon_scan_restore(scan, value))
        return value;
    if (value || starved) {
        json_decref(value);
        return no_memory(error);
    }

    /* The complaint must quote, and count columns in, the text that was sent. And where digits run
     * into something else, the fault is that, not how many they are. */
    if (error && (skeleton.size || (!flags && is_inexact(&complaint))))
        json_decref(
            tenon_json_load(text, flags ? flags : JSON_DECODE_INT_AS_REAL, &complaint, &starved));
    bool too_large = error && !starved &&
                     json_error_code(&complaint) == json_error_numeric_overflow &&
                     !is_inexact(&complaint) && is_valid_but_for_size(text, &starved);
    return starved ? no_memory(error) : pass_on(&complaint, too_large, error);
}

json_t *tenon_json_parse(tenon_string text, int flags, tenon_json_error *error) {
    if (text.size > TENON_JSON_MAX_BYTES)
        return refuse(error, TENON_JSON_OVER_LIMIT, "the text is longer than the limit of %d MiB",
                      TENON_JSON_MAX_BYTES >> 20);
    if (!text.size)
        text.data = "";

    /* jansson 2.14 overlooks a NUL that follows a number or a word. */
    const char *nul = memchr(text.data, '\0', text.size);
    if (nul)
        return refuse(error, TENON_JSON_INVALID, "byte %zu is a NUL, which JSON writes as \\u0000",
                      (size_t)(nul - text.data) + 1);

    /* A short text is within every limit, and needs the scan only if jansson turns it down. */
    size_t strictness = flags & TENON_JSON_EXACT ? JSON_REJECT_DUPLICATES : 0;
    bool starved = false;
    json_t *value = text.size <= TENON_JSON_MAX_DEPTH
                        ? tenon_json_load(text, strictness, NULL, &starved)
                        : NULL;
    if (value)
        return value;

    tenon_scan scan = {0};
    value = !starved && tenon_scan_text(&scan, text, flags & TENON_JSON_EXACT)
                ? load_scanned(&scan, text, strictness, error)
                : no_memory(error);
    tenon_scan_free(&scan);
    return value;
}
