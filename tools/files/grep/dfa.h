/* dfa.h - a pattern in the form in which PCRE2's DFA matcher takes linear time. */
#ifndef FILES_DFA_H
#define FILES_DFA_H

#include "pattern.h"

/* `items` is the pattern compiled with PCRE2_AUTO_CALLOUT. The result calls back once for each
 * character. It is NULL for a pattern that has no unbounded repeat, and so needs none, and for one
 * that needs backtracking: back references, atomic groups, an unbounded lookahead and the like. */
pcre2_code *files_compile_dfa(const struct pattern *pattern, const pcre2_code *items, int *error);

#endif
