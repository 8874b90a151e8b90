/* lines.h - the lines of a text.
 *
 * A line ends at LF or CRLF. In a file that has no LF at all it ends at CR: ask files_has_cr_lines,
 * and give the other functions a copy that has been through files_cr_to_lf.
 */
#ifndef FILES_LINES_H
#define FILES_LINES_H

#include <tenon/tenon.h>

enum {
    FILES_CHUNK = 128 << 10,
    FILES_MAX_LOADED = 64 << 20, /* of a file that an edit or a conversion holds whole */
};

/* Whether the lines of a whole file's text end in CR alone. */
bool files_has_cr_lines(tenon_string text);

/* The same for a file that is not held whole. It reads on only if `start`, the file's first bytes,
 * has no LF. Returns 0 or an errno, which is ECANCELED if the call should stop. */
int files_scan_for_cr_lines(const tenon_call *call, tenon_file file, tenon_string start, bool *has);

void files_cr_to_lf(char *text, size_t size);
void files_lf_to_cr(char *text, size_t size);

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
