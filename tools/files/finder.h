/* finder.h - rewriting the text of regular expressions.
 *
 * A pattern's finder passes over many lines in one call to PCRE2. It cannot match across a line
 * break, and it matches in every line that the pattern does. The pattern has the last word.
 */
#ifndef FILES_FINDER_H
#define FILES_FINDER_H

#include <tenon/tenon.h>

struct finder {
    tenon_string source; /* empty where the pattern uses more than is understood here */
    bool plain;          /* it is only text, so its time is linear */
    bool any_case;
};

/* `pattern` compiles, and a NUL follows it. The finder lies in it or in `scratch`. */
struct finder files_derive_finder(tenon_string pattern, tenon_buffer *scratch);

/* The pattern that matches just `text`. */
tenon_string files_quote(tenon_string text, tenon_buffer *out);

#endif
