/* prefilter.h - rewriting the text of regular expressions.
 *
 * A pattern's prefilter passes over many lines in one call to PCRE2. It cannot match across a line
 * break, and it matches in every line that the pattern does. The pattern has the last word.
 */
#ifndef FILES_PREFILTER_H
#define FILES_PREFILTER_H

#include <tenon/tenon.h>

enum { FILES_MAX_PREFILTERS = 8 };

/* Where a prefilter has several sources, one of them matches in each such line. PCRE2 finds a few
 * plain texts much faster one by one than as alternatives. */
struct prefilter {
    tenon_string sources[FILES_MAX_PREFILTERS];
    size_t count; /* 0 where the pattern uses more than is understood here */
    bool plain;   /* they are only text, so their time is linear */
    bool any_case;
};

/* `pattern` compiles, and a NUL follows it. The prefilter lies in it or in `scratch`. */
struct prefilter files_derive_prefilter(tenon_string pattern, tenon_buffer *scratch);

/* The pattern that matches just `text`. */
tenon_string files_quote(tenon_string text, tenon_buffer *out);

#endif
