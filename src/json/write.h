/* write.h - shorthands for writing objects member by member, beside what tenon/json.h has. */
#ifndef TENON_JSON_WRITE_H
#define TENON_JSON_WRITE_H

#include <tenon/tenon.h>

/* A comma, unless an object or an array has just been opened. */
static inline void json_write_comma(tenon_buffer *out) {
    if (out->size && out->data[out->size - 1] != '{' && out->data[out->size - 1] != '[')
        tenon_buffer_putc(out, ',');
}

static inline void json_write_text(tenon_buffer *out, const char *text) {
    tenon_json_write_string(out, tenon_string_of(text));
}

/* The comma that it needs, the key and a colon. */
void tenon_json_write_key(tenon_buffer *out, const char *key);

/* A member whose value is a string, or nothing if `text` is NULL. */
void tenon_json_write_member(tenon_buffer *out, const char *key, const char *text);

#endif
