/* pattern.h - a regular expression that is matched against single lines. */
#ifndef FILES_PATTERN_H
#define FILES_PATTERN_H

#include "prefilter.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Threads share a pattern, and each has a matcher of its own. */
struct pattern {
    const tenon_call *call;
    tenon_string source;
    uint32_t options;
    pcre2_code *line;
    size_t reach; /* how many bytes before a match it may look at */
    struct prefilters {
        pcre2_code *codes[FILES_MAX_PREFILTERS];
        size_t count;
    } prefilters,         /* none if lines must be tried one by one */
        ascii_prefilters; /* for lines of ASCII, where they are up to three times as fast */
    bool prefilters_are_plain;
};

struct matcher {
    const struct pattern *pattern;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    pcre2_code *stoppable; /* compiled for the first long line */
    unsigned attempts;
};

struct pattern_options {
    bool literal, ignore_case;
};

/* A NUL follows `source`. */
tenon_result files_compile(tenon_call *call, tenon_string source, struct pattern_options options,
                           struct pattern *pattern);

/* Whether it speaks of a line break outside any class, which no line holds. */
bool files_wants_line_break(const struct pattern *pattern);

void files_pattern_free(struct pattern *pattern);

/* Free it whether or not this succeeds. */
bool files_matcher_create(struct matcher *matcher, const struct pattern *pattern);
void files_matcher_free(struct matcher *matcher);

/* The progress of each prefilter through some whole lines. */
struct candidates {
    const struct prefilters *prefilters; /* NULL if the lines must be tried one by one */
    const char *next[FILES_MAX_PREFILTERS];
};

struct candidates files_begin_candidates(const struct pattern *pattern, tenon_string lines);

/* Takes lines that cannot match off the front of `lines`, which is what is left of those. */
void files_pass_to_candidate(struct matcher *matcher, struct candidates *candidates,
                             tenon_string *lines);

struct match {
    enum { MATCH_NONE, MATCH_FOUND, MATCH_NEEDS_MORE } kind;
    size_t at;
};

/* Matches `line`, which has no ending, from `from` on. If it is `unfinished`, more of it follows.
 * Returns 0, ERANGE at one of PCRE2's limits, ECANCELED or ENOMEM. */
int files_match(struct matcher *matcher, tenon_string line, size_t from, bool unfinished,
                struct match *match);

#endif
