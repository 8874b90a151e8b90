/* json.h - reading JSON within limits, and writing it straight to a buffer. */
#ifndef TENON_JSON_H
#define TENON_JSON_H

#include <jansson.h>
#include <tenon/text.h>

TENON_BEGIN_DECLS

/* Inclusive. Each scalar, array and object is one value; keys are none. */
enum {
    TENON_JSON_MAX_BYTES = 64 << 20,
    TENON_JSON_MAX_DEPTH = 256,
    TENON_JSON_MAX_VALUES = 250000
};

enum tenon_json_fault {
    TENON_JSON_INVALID,
    TENON_JSON_OVER_LIMIT,
    TENON_JSON_INEXACT, /* only with TENON_JSON_EXACT */
    TENON_JSON_NO_MEMORY,
    TENON_JSON_HUGE_NUMBER, /* the text is valid, but has a number that no double holds */
};

typedef struct tenon_json_error {
    enum tenon_json_fault fault;
    int line, column; /* from 1; 0 where the fault has no one place */
    char message[200];
} tenon_json_error;

/* By default the last of duplicate keys counts, and an integer past 64 bits becomes a double.
 * EXACT refuses both. */
enum { TENON_JSON_EXACT = 1 };

/* Reads any one JSON value, to be released with json_decref. A string may hold NUL; a key may
 * not. On failure returns NULL and fills `error`, which may be NULL. */
json_t *tenon_json_parse(tenon_string text, int flags, tenon_json_error *error);

/* The text of a JSON string; of any other value, {NULL, 0}. */
static inline tenon_string tenon_json_string(const json_t *value) {
    tenon_string text = {json_string_value(value), json_string_length(value)};
    return text;
}

/* Whether it is a number with no fraction, however it was written: 3, 3.0, 1e20. */
static inline bool tenon_json_is_whole(const json_t *value) {
    double real = json_real_value(value);
    return json_is_number(value) &&
           (real <= -0x1p53 || real >= 0x1p53 || real == (double)(int64_t)real);
}

/* Appends `text` in quotes. Bytes that are not UTF-8 become U+FFFD, and U+2028 and U+2029 are
 * escaped, since some readers take them for line ends. */
void tenon_json_write_string(tenon_buffer *out, tenon_string text);

/* Appends `value` with its keys in order and its doubles in their shortest form: on one line if
 * `indent` is 0, else as JavaScript's JSON.stringify lays it out. */
void tenon_json_write(tenon_buffer *out, const json_t *value, int indent);

TENON_END_DECLS

#endif
