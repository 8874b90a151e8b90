#include "canonical.h"

#include <stdlib.h>

void store_write_string(tenon_buffer *out, tenon_string text) {
    static const char escapes[] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\t'] = 't',
                                   ['\n'] = 'n', ['\f'] = 'f',  ['\r'] = 'r'};
    tenon_buffer_putc(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = text.data[i];
        if (byte < sizeof escapes && escapes[byte])
            tenon_buffer_append(out, (char[]){'\\', escapes[byte]}, 2);
        else if (byte < 0x20)
            tenon_buffer_printf(out, "\\u%04x", byte);
        else
            tenon_buffer_putc(out, (char)byte);
    }
    tenon_buffer_putc(out, '"');
}

static void write_reference(tenon_buffer *out, tenon_string reference) {
    tenon_buffer_putc(out, '"');
    store_reference_write(out, reference);
    tenon_buffer_putc(out, '"');
}

static void write_parents(tenon_buffer *out, const json_t *parents) {
    tenon_buffer_putc(out, '[');
    for (size_t i = 0; i < json_array_size(parents); i++) {
        tenon_buffer_puts(out, i ? "," : "");
        write_reference(out, tenon_json_string(json_array_get(parents, i)));
    }
    tenon_buffer_putc(out, ']');
}

/* UTF-16 differs from UTF-8 in one way: U+E000 to U+FFFF, which alone begin with these two bytes,
 * sort after the characters that need surrogates. */
static int utf16_rank(unsigned char byte) {
    return byte == 0xee || byte == 0xef ? byte + 0x100 : byte;
}

static int compare_keys(const void *one, const void *other) {
    const char *left = *(const char *const *)one, *right = *(const char *const *)other;
    while (*left && *left == *right)
        left++, right++;
    return utf16_rank(*left) - utf16_rank(*right);
}

static void write_lock(tenon_buffer *out, json_t *lock) {
    if (json_is_string(lock)) {
        write_reference(out, tenon_json_string(lock));
        return;
    }
    const char **keys = calloc(json_object_size(lock) + 1, sizeof *keys);
    if (!keys) {
        out->failed = true;
        return;
    }
    size_t count = 0;
    for (void *at = json_object_iter(lock); at; at = json_object_iter_next(lock, at))
        keys[count++] = json_object_iter_key(at);
    qsort(keys, count, sizeof *keys, compare_keys);

    tenon_buffer_putc(out, '{');
    for (size_t i = 0; i < count; i++) {
        tenon_buffer_puts(out, i ? "," : "");
        store_write_string(out, tenon_string_of(keys[i]));
        tenon_buffer_putc(out, ':');
        write_lock(out, json_object_get(lock, keys[i]));
    }
    tenon_buffer_putc(out, '}');
    free(keys);
}

static void write_lock_member(tenon_buffer *out, json_t *lock) {
    if (lock) {
        tenon_buffer_puts(out, ",\"lock\":");
        write_lock(out, lock);
    }
}

static void write_links(tenon_buffer *out, const store_revision *revision) {
    tenon_buffer_puts(out, ",\"parents\":");
    write_parents(out, revision->parents);
    tenon_buffer_puts(out, ",\"snapshot\":");
    write_reference(out, revision->snapshot);
}

void store_write_revision(tenon_buffer *out, const store_revision *revision) {
    tenon_buffer_puts(out, revision->archived ? "{\"archived\":true," : "{");
    tenon_buffer_puts(out, "\"dialect\":\"" STORE_REVISION_DIALECT "\",\"generation\":");
    tenon_buffer_integer(out, revision->generation);
    write_lock_member(out, revision->lock);
    write_links(out, revision);
    tenon_buffer_puts(out, ",\"subject\":");
    store_write_string(out, revision->subject);
    tenon_buffer_putc(out, '}');
}

void store_write_summary(tenon_buffer *out, const store_revision *revision) {
    tenon_buffer_puts(out, "{\"subject\":");
    store_write_string(out, revision->subject);
    write_links(out, revision);
    tenon_buffer_puts(out, ",\"generation\":");
    tenon_buffer_integer(out, revision->generation);
    tenon_buffer_puts(out, revision->archived ? ",\"archived\":true" : "");
    write_lock_member(out, revision->lock);
    tenon_buffer_putc(out, '}');
}
