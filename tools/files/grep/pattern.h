/* pattern.h - a regular expression that is matched against single lines.
 *
 * PCRE2 is only ever given valid UTF-8, and its JIT only whole lines: with anything else its
 * interpreter and its JIT do not agree.
 */
#ifndef FILES_PATTERN_H
#define FILES_PATTERN_H

#include "prefilter.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct prefilters {
    pcre2_code *codes[FILES_MAX_PREFILTERS];
    size_t count; /* 0 if lines must be tried one by one */
};

/* Threads share a pattern, and each has a matcher of its own. */
struct pattern {
    const tenon_call *call;
    tenon_string source;
    uint32_t options;
    pcre2_code *line;
    size_t reach;        /* how many bytes before a match it may look at */
    bool minds_encoding; /* it speaks of characters beyond ASCII */
    bool has_accent;     /* it may have a Latin letter that a file could store decomposed */

    struct prefilters unicode_prefilters;
    struct prefilters byte_prefilters; /* up to three times as fast, but mostly for ASCII alone */
    bool prefilters_are_plain, bytes_always_serve;
};

struct pattern_options {
    bool literal, ignore_case;
};

/* A NUL follows `source`. */
tenon_result files_compile(tenon_call *call, tenon_string source, struct pattern_options options,
                           struct pattern *pattern);
void files_pattern_free(struct pattern *pattern);

/* Whether it speaks of a line break outside any class, which no line holds. */
bool files_wants_line_break(const struct pattern *pattern);

/* NULL, with PCRE2's `error`, if it does not compile. */
pcre2_code *files_compile_code(tenon_string source, uint32_t options, int *error, size_t *offset);

#endif
