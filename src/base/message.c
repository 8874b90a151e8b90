/* message.c - the pieces that error messages are made of. */
#include <errno.h>
#include <stdio.h>
#include <tenon/tenon.h>

bool tenon_error_set(tenon_error *error, const char *format, ...) {
    if (!error)
        return false;
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return false;
}

void tenon_buffer_excerpt(tenon_buffer *buffer, tenon_string text) {
    enum { LIMIT = 200, LONGEST_CHARACTER = 4 };
    size_t shown = text.size < LIMIT ? text.size : LIMIT;
    for (int i = 1; i < LONGEST_CHARACTER; i++)
        shown += shown < text.size && tenon_utf8_is_continuation(text.data[shown]);

    for (size_t at = 0, valid_until = 0; at < shown; at++) {
        if (at >= valid_until)
            valid_until = at + tenon_utf8_prefix((tenon_string){text.data + at, shown - at});
        unsigned char byte = (unsigned char)text.data[at];
        if (byte == '\n' || byte == '\r' || byte == '\t')
            tenon_buffer_puts(buffer, byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\t");
        else if (byte < ' ' || byte == 0x7F || at == valid_until)
            tenon_buffer_printf(buffer, "\\x%02x", byte);
        else
            tenon_buffer_putc(buffer, (char)byte);
    }
    if (shown < text.size)
        tenon_buffer_puts(buffer, "…");
}

size_t tenon_edit_distance(const char *one, const char *other) {
    enum { LIMIT = 64 };
    size_t columns = 0, distances[LIMIT + 1];
    while (columns < LIMIT && other[columns])
        columns++;
    for (size_t column = 0; column <= columns; column++)
        distances[column] = column;

    for (size_t row = 0; row < LIMIT && one[row]; row++) {
        size_t diagonal = distances[0]++;
        for (size_t column = 0; column < columns; column++) {
            size_t left = distances[column], above = distances[column + 1];
            size_t replaced =
                diagonal + (tenon_ascii_lower(one[row]) != tenon_ascii_lower(other[column]));
            size_t added = (left < above ? left : above) + 1;
            distances[column + 1] = replaced < added ? replaced : added;
            diagonal = above;
        }
    }
    return distances[columns];
}

bool tenon_is_shortage(int error) {
    return error == ENOMEM || error == EMFILE || error == ENFILE;
}
