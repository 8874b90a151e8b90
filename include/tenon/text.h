/* text.h - strings with a length, buffers that grow, UTF-8 and numbers as text. */
#ifndef TENON_TEXT_H
#define TENON_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <tenon/linkage.h>

TENON_BEGIN_DECLS

/* To gcc on Windows, plain printf means one from before C99. */
#ifdef __clang__
#define TENON_PRINTF(at, first) __attribute__((format(printf, at, first)))
#else
#define TENON_PRINTF(at, first) __attribute__((format(gnu_printf, at, first)))
#endif
#define TENON_COUNT(array) (sizeof(array) / sizeof *(array))

/* JSON text may hold NUL, so a string has a length. Those among a handler's arguments are valid
 * UTF-8 and are followed by a NUL as well. */
typedef struct tenon_string {
    const char *data;
    size_t size;
} tenon_string;

static inline tenon_string tenon_string_of(const char *text) {
    tenon_string string = {text, strlen(text)};
    return string;
}

static inline bool tenon_string_is(tenon_string string, const char *text) {
    return string.size == strlen(text) && (!string.size || !memcmp(string.data, text, string.size));
}

static inline bool tenon_string_equal(tenon_string one, tenon_string other) {
    return one.size == other.size && (!one.size || !memcmp(one.data, other.data, one.size));
}

/* Why something could not be built or opened, in one line for a person. */
typedef struct tenon_error {
    char message[512];
} tenon_error;

/* Returns false, so that a function can end with it. `error` may be NULL. */
bool tenon_error_set(tenon_error *error, const char *format, ...) TENON_PRINTF(2, 3);

/* Starts as {0}. Once memory runs out `failed` stays set, so a run of appends needs one check, at
 * its end. Lowering `size` drops bytes. A handler gets its buffers from tenon_call_buffer. */
typedef struct tenon_buffer {
    char *data;
    size_t size, capacity;
    bool failed;
} tenon_buffer;

char *tenon_buffer_grow(tenon_buffer *buffer, size_t more);

/* Room for `more` bytes at the end, or NULL. Add what you wrote there to `size`. */
static inline char *tenon_buffer_reserve(tenon_buffer *buffer, size_t more) {
    if (more < buffer->capacity - buffer->size)
        return buffer->data + buffer->size;
    return tenon_buffer_grow(buffer, more);
}

static inline void tenon_buffer_append(tenon_buffer *buffer, const void *bytes, size_t size) {
    char *end = tenon_buffer_reserve(buffer, size);
    if (end && size) {
        memcpy(end, bytes, size);
        buffer->size += size;
    }
}

static inline void tenon_buffer_puts(tenon_buffer *buffer, const char *text) {
    tenon_buffer_append(buffer, text, strlen(text));
}

static inline void tenon_buffer_putc(tenon_buffer *buffer, char byte) {
    tenon_buffer_append(buffer, &byte, 1);
}

void tenon_buffer_printf(tenon_buffer *buffer, const char *format, ...) TENON_PRINTF(2, 3);
void tenon_buffer_vprintf(tenon_buffer *buffer, const char *format, va_list values)
    TENON_PRINTF(2, 0);

/* The contents, followed by a NUL, valid until the next append. Empty if the buffer failed. */
tenon_string tenon_buffer_string(tenon_buffer *buffer);

/* Leaves the buffer as {0}. */
void tenon_buffer_free(tenon_buffer *buffer);

/* How many bytes at the start of `text` are whole, valid UTF-8 characters. NUL is one. */
size_t tenon_utf8_prefix(tenon_string text);

/* Whether a byte is within a character, and not its first. */
static inline bool tenon_utf8_is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* Where the character that holds the byte at `at` begins. */
static inline size_t tenon_utf8_start(const char *text, size_t at) {
    for (int back = 0; back < 3 && at && tenon_utf8_is_continuation(text[at]); back++)
        at--;
    return at;
}

/* Whether an errno means that memory or descriptors ran out, which is no fault of the input. */
bool tenon_is_shortage(int error);

/* Both take iconv's names for encodings, with no suffix such as //IGNORE, and return 0, EINVAL for
 * a name that it lacks, or another errno.
 *
 * The first appends what it can of `text`, and with EILSEQ leaves the rest there. The second
 * appends all of `bytes` as UTF-8, and counts the bad ones, which become U+FFFD. */
int tenon_buffer_convert(tenon_buffer *out, const char *to, const char *from, tenon_string *text);
int tenon_buffer_decode(tenon_buffer *out, const char *from, tenon_string bytes, size_t *replaced);

/* Both append. Base64 has one spelling here: padded, on one line, and with its spare bits zero.
 * Decoding any other returns false and appends nothing, as it does without memory. */
void tenon_base64_encode(tenon_buffer *out, tenon_string bytes);
bool tenon_base64_decode(tenon_buffer *out, tenon_string text);

/* Appends `text` for use inside a one-line message: control characters and invalid bytes as
 * escapes, and no more than about 200 bytes of it. */
void tenon_buffer_excerpt(tenon_buffer *buffer, tenon_string text);

/* Appends the shortest text that reads back as `value`, as JavaScript prints it, in any locale:
 * 5, 0.1, 1e+21, 1e-7, 0 for -0, Infinity, NaN. */
void tenon_buffer_number(tenon_buffer *buffer, double value);
void tenon_buffer_integer(tenon_buffer *buffer, int64_t value);

/* Appends that shortest text rounded to exactly `places` places, halves away from zero, with no
 * exponent and no -0. So 1.005 gives 1.01, where printf gives 1.00. `value` must be finite. */
void tenon_buffer_fixed(tenon_buffer *buffer, double value, int places);

/* How many single-character edits turn one name into the other, ignoring ASCII case, for
 * "did you mean". Only the first 64 bytes of each count. */
size_t tenon_edit_distance(const char *one, const char *other);

TENON_END_DECLS

#endif
