/* matcher.h - one thread's matching of a pattern, in time linear in the length of a line.
 *
 * Backtracking is the fastest way for nearly every line, but can take quadratic time or worse. So
 * it gets a budget, and when that is spent PCRE2's DFA matcher decides. A pattern that the DFA
 * matcher cannot take backtracks until PCRE2's match limit or the call's deadline.
 */
#ifndef FILES_MATCHER_H
#define FILES_MATCHER_H

#include "pattern.h"

struct matcher {
    const struct pattern *pattern;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    tenon_buffer repaired; /* the line, if it is not UTF-8 */

    /* Compiled for the first line that needs them. Either may stay NULL. */
    bool has_compiled;
    pcre2_code *metered; /* calls back before each item */
    pcre2_code *dfa;
    tenon_buffer workspace;

    uint64_t work, budget, next_check; /* in bytes passed over */
    size_t position;                   /* at the last callback */
};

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
    size_t start; /* no match starts before this */
    size_t focus; /* what to show of a long line */
};

enum {
    MATCH_UNFINISHED = 1, /* more of the line follows */
    MATCH_FOCUS = 2,      /* the focus is wanted */
};

/* Matches `line`, which has no ending, from `from` on. A byte that is not UTF-8 counts as one
 * character that is no letter. Returns 0, ERANGE at one of PCRE2's limits, ECANCELED or ENOMEM. */
int files_match(struct matcher *matcher, tenon_string line, size_t from, int flags,
                struct match *match);

#endif
