#include "lines.h"

#include <errno.h>

/* A CR that comes later than this is in a line, so that no huge file is read to look for one. */
enum { MAX_FIRST_CR = 8 * FILES_CHUNK };

static bool holds(const char *text, size_t size, char byte) {
    return size && memchr(text, byte, size);
}

bool files_has_cr_lines(tenon_string text) {
    return !holds(text.data, text.size, '\n') &&
           holds(text.data, text.size < MAX_FIRST_CR ? text.size : MAX_FIRST_CR, '\r');
}

int files_scan_for_cr_lines(const tenon_call *call, tenon_file file, tenon_string start,
                            bool *has) {
    tenon_buffer chunk = {0};
    bool lf = holds(start.data, start.size, '\n'), cr = false;
    int error = 0;
    for (int64_t at = 0; !lf && (cr || at < MAX_FIRST_CR); at += FILES_CHUNK) {
        chunk.size = 0;
        error =
            tenon_should_stop(call) ? ECANCELED : tenon_file_read(file, at, FILES_CHUNK, &chunk);
        lf = holds(chunk.data, chunk.size, '\n');
        cr = cr || holds(chunk.data, chunk.size, '\r');
        if (error || chunk.size < FILES_CHUNK)
            break;
    }
    tenon_buffer_free(&chunk);
    *has = cr && !lf;
    return error;
}

void files_cr_to_lf(char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        text[i] = text[i] == '\r' ? '\n' : text[i];
}

void files_lf_to_cr(char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        text[i] = text[i] == '\n' ? '\r' : text[i];
}

size_t files_count_newlines(const char *text, size_t size) {
    enum { RUN = 128 }; /* short enough to count in a byte, which compilers do many at a time */
    size_t count = 0;
    for (; size >= RUN; text += RUN, size -= RUN) {
        unsigned char found = 0;
        for (size_t i = 0; i < RUN; i++)
            found += text[i] == '\n';
        count += found;
    }
    while (size)
        count += text[--size] == '\n';
    return count;
}

size_t files_line_start(const char *text, size_t at) {
    enum { LEAP = 64 };
    while (at >= LEAP && !memchr(text + at - LEAP, '\n', LEAP))
        at -= LEAP;
    while (at && text[at - 1] != '\n')
        at--;
    return at;
}

size_t files_utf16_units(tenon_string text) {
    size_t units = 0;
    for (size_t i = 0; i < text.size; i++)
        units += !tenon_utf8_is_continuation(text.data[i]) + ((text.data[i] & 0xf8) == 0xf0);
    return units;
}
