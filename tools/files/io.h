/* io.h - bytes to and from files, and the lines in them. An int that is returned is 0 or an errno.
 */
#ifndef FILES_IO_H
#define FILES_IO_H

#include <sys/types.h>
#include <tenon/tenon.h>

enum {
    FILES_CHUNK = 128 << 10,
    FILES_MAX_LOADED = 64 << 20, /* of a file that an edit or a conversion holds whole */
};

/* Closes it unless it is -1, and leaves -1. */
void files_close_descriptor(int *descriptor);

/* Appends the `size` bytes at `offset`, or fewer if the file ends first. */
int files_read_at(int file, off_t offset, size_t size, tenon_buffer *out);

/* Appends the whole file, or fails with EFBIG if it has more than `limit` bytes. */
int files_load(int file, const struct stat *status, size_t limit, tenon_buffer *out);

int files_write_at(int file, off_t offset, tenon_string bytes);

size_t files_count_newlines(const char *text, size_t size);

/* Where the line that holds the byte at `at` begins. */
size_t files_line_start(const char *text, size_t at);

/* How long valid UTF-8 is in UTF-16. */
size_t files_utf16_units(tenon_string text);

/* Removes the first line from `text`, and returns it with its ending. */
static inline tenon_string files_take_line(tenon_string *text) {
    const char *newline = memchr(text->data, '\n', text->size);
    tenon_string line = {text->data, newline ? (size_t)(newline - text->data) + 1 : text->size};
    *text = (tenon_string){text->data + line.size, text->size - line.size};
    return line;
}

/* `text` less a final LF or CRLF. */
static inline tenon_string files_chomp(tenon_string text) {
    if (text.size && text.data[text.size - 1] == '\n')
        text.size -= text.size > 1 && text.data[text.size - 2] == '\r' ? 2 : 1;
    return text;
}

#endif
