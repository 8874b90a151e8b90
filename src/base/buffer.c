/* buffer.c - buffers that grow, and fail only once. */
#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>

char *tenon_buffer_grow(tenon_buffer *buffer, size_t more) {
    if (!buffer->failed && more < SIZE_MAX / 4 - buffer->size) {
        size_t needed = buffer->size + more + 1;
        size_t capacity = buffer->capacity ? buffer->capacity * 2 : 128;
        if (capacity < needed)
            capacity = needed;
        char *data = realloc(buffer->data, capacity);
        if (data) {
            buffer->data = data;
            buffer->capacity = capacity;
            return data + buffer->size;
        }
    }
    buffer->failed = true;
    return NULL;
}

void tenon_buffer_vprintf(tenon_buffer *buffer, const char *format, va_list values) {
    for (size_t wanted = 64; tenon_buffer_reserve(buffer, wanted);) {
        size_t room = buffer->capacity - buffer->size;
        va_list copy;
        va_copy(copy, values);
        int size = vsnprintf(buffer->data + buffer->size, room, format, copy);
        va_end(copy);
        if (size < 0) {
            buffer->failed = true;
            return;
        }
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        wanted = (size_t)size;
    }
}

void tenon_buffer_printf(tenon_buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(buffer, format, values);
    va_end(values);
}

tenon_string tenon_buffer_string(tenon_buffer *buffer) {
    char *end = tenon_buffer_reserve(buffer, 0);
    if (!end || buffer->failed)
        return tenon_string_of("");
    *end = '\0';
    return (tenon_string){buffer->data, buffer->size};
}

void tenon_buffer_free(tenon_buffer *buffer) {
    free(buffer->data);
    *buffer = (tenon_buffer){0};
}
