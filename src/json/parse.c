/* parse.c - the scan, and then jansson, which is the judge of what is valid.
 *
 * jansson reads what the scan makes of a text. If it refuses that, it reads the text as it was
 * laid out, so that its complaint has the right line and column.
 */
#include <stdio.h>
#include <tenon/tenon.h>

#include "json/load.h"
#include "json/scan.h"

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

/* jansson quotes up to the byte at fault, which may be only the start of a character. */
static void drop_broken_characters(char *text) {
    while (*(text += tenon_utf8_prefix(tenon_string_of(text))))
        memmove(text, text + 1, strlen(text));
}

static json_t *refuse_as_jansson(const json_error_t *complaint, tenon_json_error *error) {
    enum json_error_code code = json_error_code(complaint);
    bool inexact = code == json_error_duplicate_key || code == json_error_numeric_overflow;
    refuse(error, inexact ? TENON_JSON_INEXACT : TENON_JSON_INVALID, "%s", complaint->text);
    if (error) {
        drop_broken_characters(error->message);
        error->line = complaint->line;
        error->column = complaint->column;
    }
    return NULL;
}

/* As in jansson's complaints, the place is that of the last character `before`. */
static void refuse_huge_number(tenon_string before, tenon_json_error *error) {
    refuse(error, TENON_JSON_HUGE_NUMBER, "a number is too large; the limit is about 1.8e308");
    error->line = 1;
    for (size_t i = 0; i < before.size; i++) {
        bool ends_line = before.data[i] == '\n';
        error->line += ends_line;
        error->column = ends_line ? 0 : error->column + !tenon_utf8_is_continuation(before.data[i]);
    }
}

/* Text such as "[12e4567] fix" only starts like JSON, so a number is blamed only if all is well
 * without it. */
static void explain(tenon_string text, size_t flags, tenon_json_error *error) {
    tenon_buffer copy = {0};
    tenon_buffer_append(&copy, text.data, text.size);
    bool out_of_memory = copy.failed;
    size_t huge_end = copy.failed ? 0 : tenon_scan_zero_huge_numbers(&copy, &out_of_memory);
    json_error_t complaint;
    json_t *value =
        tenon_json_load(tenon_buffer_string(&copy), flags ? flags : JSON_DECODE_INT_AS_REAL,
                        &complaint, &out_of_memory);
    if (out_of_memory)
        no_memory(error);
    else if (value)
        refuse_huge_number((tenon_string){text.data, huge_end}, error);
    else
        refuse_as_jansson(&complaint, error);
    json_decref(value);
    tenon_buffer_free(&copy);
}

static json_t *load_scanned(const tenon_scan *scan, tenon_string text, size_t flags,
                            tenon_json_error *error) {
    if (scan->depth > TENON_JSON_MAX_DEPTH)
        return refuse(error, TENON_JSON_OVER_LIMIT,
                      "arrays and objects nest deeper than the limit of %d", TENON_JSON_MAX_DEPTH);
    if (scan->values > TENON_JSON_MAX_VALUES)
        return refuse(error, TENON_JSON_OVER_LIMIT, "there are more values than the limit of %d",
                      TENON_JSON_MAX_VALUES);

    bool out_of_memory = false;
    tenon_string skeleton = {scan->skeleton.data, scan->skeleton.size};
    json_t *value = tenon_json_load(skeleton.size ? skeleton : text, flags, NULL, &out_of_memory);
    if (value && tenon_scan_restore(scan, value))
        return value;
    if (value || out_of_memory) {
        json_decref(value);
        return no_memory(error);
    }
    if (error)
        explain(text, flags, error);
    return NULL;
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

    /* A short text is within every limit, so it needs the scan only for a large number. */
    size_t strictness = flags & TENON_JSON_EXACT ? JSON_REJECT_DUPLICATES : 0;
    if (text.size <= TENON_JSON_MAX_DEPTH) {
        json_error_t complaint;
        bool out_of_memory = false;
        json_t *value = tenon_json_load(text, strictness, &complaint, &out_of_memory);
        if (value || out_of_memory)
            return value ? value : no_memory(error);
        if (json_error_code(&complaint) != json_error_numeric_overflow)
            return refuse_as_jansson(&complaint, error);
    }

    tenon_scan scan = {0};
    json_t *value = tenon_scan_text(&scan, text, flags & TENON_JSON_EXACT)
                        ? load_scanned(&scan, text, strictness, error)
                        : no_memory(error);
    tenon_scan_free(&scan);
    return value;
}
