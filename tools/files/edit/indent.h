/* indent.h - carrying an edit over to lines that are indented otherwise than it says. */
#ifndef FILES_INDENT_H
#define FILES_INDENT_H

#include <tenon/tenon.h>

/* A line less its line feed, and less the spaces and tabs at both ends. */
static inline tenon_string files_trim(tenon_string line) {
    const char *start = line.data, *end = start + line.size;
    end -= start < end && end[-1] == '\n';
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (tenon_string){start, (size_t)(end - start)};
}

/* Appends `fresh`, indented as `matched` is where it was indented as `old`. Those two have as many
 * lines as each other. Each line follows the deepest line of `old` whose indentation starts its
 * own: the one at the same position if that is such, else the first. */
void files_reindent(tenon_string old, tenon_string matched, tenon_string fresh, tenon_buffer *out);

#endif
