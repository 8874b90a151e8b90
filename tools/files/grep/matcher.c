#include "matcher.h"

#include "bytes/bytes.h"
#include "dfa.h"
#include "lines.h"

#include <errno.h>

enum {
    QUICK_LIMIT = 20000, /* PCRE2's match limit for a first try */
    MATCH_LIMIT = 10000000,
    MAX_STACK = 64 << 20,
    LONG_LINE = 4 << 10, /* up to here, quadratic time is still short */
};

/* Work is counted in bytes passed over. The budget costs about as much as the DFA matcher. */
enum { CALLBACK_WORK = 16, BUDGET_PER_BYTE = 64, WORK_BETWEEN_CHECKS = 4 << 10 };

/* What a callback ends a match with. PCRE2 itself returns neither for these patterns. */
enum { STOPPED = PCRE2_ERROR_CALLOUT, OVER_BUDGET = PCRE2_ERROR_DFA_BADRESTART };

/* U+FFFF, which no text is meant to hold, stands for a byte that is not UTF-8. */
static const char stand_in[] = "\xef\xbf\xbf";

static int spend(struct matcher *matcher, size_t work) {
    matcher->work += work;
    if (matcher->work < matcher->next_check)
        return 0;
    matcher->next_check = matcher->work + WORK_BETWEEN_CHECKS;
    return tenon_should_stop(matcher->pattern->call) ? STOPPED : 0;
}

static int meter(pcre2_callout_block *block, void *data) {
    struct matcher *matcher = data;
    size_t now = block->current_position, before = matcher->position;
    matcher->position = now;
    return matcher->work > matcher->budget
               ? OVER_BUDGET
               : spend(matcher, CALLBACK_WORK + (now > before ? now - before : 0));
}

bool files_matcher_create(struct matcher *matcher, const struct pattern *pattern) {
    *matcher = (struct matcher){.pattern = pattern,
                                .data = pcre2_match_data_create(1, NULL),
                                .context = pcre2_match_context_create(NULL),
                                .budget = UINT64_MAX};
    if (!matcher->data || !matcher->context)
        return false;
    pcre2_set_callout(matcher->context, meter, matcher);
    pcre2_set_heap_limit(matcher->context, MAX_STACK >> 10);
    return true;
}

void files_matcher_free(struct matcher *matcher) {
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    pcre2_code_free(matcher->metered);
    pcre2_code_free(matcher->dfa);
    tenon_buffer_free(&matcher->repaired);
    tenon_buffer_free(&matcher->workspace);
}

static int backtrack(struct matcher *matcher, const pcre2_code *code, uint32_t limit,
                     tenon_string text, size_t from, uint32_t options) {
    pcre2_set_match_limit(matcher->context, limit);
    int outcome = pcre2_match(code, (PCRE2_SPTR)text.data, text.size, from,
                              options | PCRE2_NO_UTF_CHECK, matcher->data, matcher->context);
    /* Few patterns need more than the small stack that comes free. */
    if (outcome != PCRE2_ERROR_JIT_STACKLIMIT || matcher->stack ||
        !(matcher->stack = pcre2_jit_stack_create(1 << 20, MAX_STACK, NULL)))
        return outcome;
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return backtrack(matcher, code, limit, text, from, options);
}

static bool has_long_line(tenon_string lines) {
    enum { HALF = LONG_LINE / 2 };
    for (size_t at = 0; at + HALF <= lines.size; at += HALF)
        if (!memchr(lines.data + at, '\n', HALF))
            return true;
    return false;
}

static const struct prefilters *choose_prefilters(const struct pattern *pattern,
                                                  tenon_string lines) {
    const struct prefilters *bytes = &pattern->byte_prefilters;
    const struct prefilters *unicode = &pattern->unicode_prefilters;
    if (!pattern->prefilters_are_plain && has_long_line(lines))
        return NULL;
    if (bytes->count && (pattern->bytes_always_serve || bytes_are_ascii(lines)))
        return bytes;
    return unicode->count && tenon_utf8_prefix(lines) == lines.size ? unicode : NULL;
}

struct candidates files_begin_candidates(const struct pattern *pattern, tenon_string lines) {
    return (struct candidates){.prefilters = choose_prefilters(pattern, lines)};
}

void files_pass_to_candidate(struct matcher *matcher, struct candidates *candidates,
                             tenon_string *lines) {
    if (!candidates->prefilters)
        return;
    const char *end = lines->data + lines->size, *first = end;
    for (size_t i = 0; i < candidates->prefilters->count; i++) {
        const char **next = &candidates->next[i];
        if (!*next || *next < lines->data) {
            int outcome =
                backtrack(matcher, candidates->prefilters->codes[i], QUICK_LIMIT, *lines, 0, 0);
            if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH) {
                candidates->prefilters = NULL;
                return;
            }
            *next = outcome < 0
                        ? end
                        : lines->data +
                              files_line_start(lines->data, pcre2_get_startchar(matcher->data));
        }
        first = *next < first ? *next : first;
    }
    *lines = (tenon_string){first, (size_t)(end - first)};
}

static bool can_backtrack(tenon_string source) {
    for (size_t i = 0; i < source.size; i += 1 + (source.data[i] == '\\'))
        if (source.data[i] && strchr("*+?{(", source.data[i]))
            return true;
    return false;
}

static int compile_for_hard_lines(struct matcher *matcher) {
    const struct pattern *pattern = matcher->pattern;
    if (matcher->has_compiled)
        return 0;
    matcher->has_compiled = true;
    if (!can_backtrack(pattern->source))
        return 0;

    int error = 0;
    size_t offset;
    matcher->metered =
        files_compile_code(pattern->source, pattern->options | PCRE2_AUTO_CALLOUT, &error, &offset);
    if (matcher->metered)
        matcher->dfa = files_compile_dfa(pattern, matcher->metered, &error);
    return error == PCRE2_ERROR_HEAP_FAILED ? PCRE2_ERROR_NOMEMORY : 0;
}

/* Puts the focus where the match that ends first does so. Its time grows with the square of the
 * number of states, which counted repeats multiply, so past a bound it gives up. The longer the
 * line, the worse backtracking would do. */
static int run_dfa(struct matcher *matcher, tenon_string line, size_t from, size_t *focus) {
    enum { INTS_PER_STATE = 6 };
    size_t spare_states = line.size > LONG_LINE ? 256 : 64;
    size_t ints = INTS_PER_STATE * (spare_states + 2 * matcher->pattern->source.size);
    int *workspace = (int *)tenon_buffer_reserve(&matcher->workspace, ints * sizeof(int));
    if (!workspace)
        return PCRE2_ERROR_NOMEMORY;
    pcre2_set_match_limit(matcher->context, UINT32_MAX);
    int outcome = pcre2_dfa_match(matcher->dfa, (PCRE2_SPTR)line.data, line.size, from,
                                  PCRE2_NO_UTF_CHECK | PCRE2_DFA_SHORTEST, matcher->data,
                                  matcher->context, workspace, ints);
    if (outcome >= 0)
        *focus = pcre2_get_ovector_pointer(matcher->data)[1];
    return outcome;
}

static bool gave_up(int outcome) {
    return outcome < 0 && outcome != PCRE2_ERROR_NOMATCH && outcome != PCRE2_ERROR_PARTIAL &&
           outcome != PCRE2_ERROR_NOMEMORY && outcome != STOPPED;
}

/* Backtracks for as long as that is likely to beat the DFA matcher. */
static int try_first(struct matcher *matcher, tenon_string line, size_t from, uint32_t options) {
    if (line.size <= LONG_LINE)
        return backtrack(matcher, matcher->pattern->line, QUICK_LIMIT, line, from, options);
    int outcome = compile_for_hard_lines(matcher);
    if (outcome || !matcher->dfa)
        return outcome ? outcome : OVER_BUDGET;
    matcher->position = from;
    matcher->budget = matcher->work + (uint64_t)BUDGET_PER_BYTE * line.size;
    outcome = backtrack(matcher, matcher->metered, MATCH_LIMIT, line, from, options);
    matcher->budget = UINT64_MAX;
    return outcome;
}

/* Returns an outcome of PCRE2's. */
static int match_utf8(struct matcher *matcher, tenon_string line, size_t from, int flags,
                      struct match *match) {
    uint32_t options = flags & MATCH_UNFINISHED ? PCRE2_PARTIAL_HARD : 0;
    int outcome = try_first(matcher, line, from, options);
    if (gave_up(outcome)) {
        match->start = from;
        if ((outcome = compile_for_hard_lines(matcher)))
            return outcome;
        if (matcher->dfa && (flags & MATCH_UNFINISHED))
            return PCRE2_ERROR_PARTIAL;
        if (matcher->dfa && !gave_up(outcome = run_dfa(matcher, line, from, &match->focus)))
            return outcome;
        outcome = backtrack(matcher, matcher->metered ? matcher->metered : matcher->pattern->line,
                            MATCH_LIMIT, line, from, options);
    }
    if (outcome >= 0 || outcome == PCRE2_ERROR_PARTIAL)
        match->start = match->focus = pcre2_get_startchar(matcher->data);
    if (outcome < 0 || !(flags & MATCH_FOCUS))
        return outcome;

    /* What is shown must not depend on which way found the match. */
    int located = compile_for_hard_lines(matcher);
    if (!located && matcher->dfa)
        located = run_dfa(matcher, line, match->start, &match->focus);
    return located == STOPPED || located == PCRE2_ERROR_NOMEMORY ? located : outcome;
}

static void put_repaired(tenon_buffer *out, tenon_string text) {
    for (size_t valid; (valid = tenon_utf8_prefix(text)) < text.size;) {
        tenon_buffer_append(out, text.data, valid);
        tenon_buffer_puts(out, stand_in);
        text = (tenon_string){text.data + valid + 1, text.size - valid - 1};
    }
    tenon_buffer_append(out, text.data, text.size);
}

/* Where in `line` the byte lies that is `offset` bytes into its repaired form. */
static size_t before_repair(tenon_string line, size_t offset) {
    for (size_t at = 0;; at++, offset -= strlen(stand_in)) {
        size_t valid = tenon_utf8_prefix((tenon_string){line.data + at, line.size - at});
        if (offset <= valid)
            return at + offset;
        at += valid;
        offset -= valid;
    }
}

static int match_repaired(struct matcher *matcher, tenon_string line, size_t from, int flags,
                          struct match *match) {
    tenon_buffer *repaired = &matcher->repaired;
    repaired->size = 0;
    put_repaired(repaired, (tenon_string){line.data, from});
    size_t start = repaired->size;
    put_repaired(repaired, (tenon_string){line.data + from, line.size - from});
    if (repaired->failed)
        return PCRE2_ERROR_NOMEMORY;

    int outcome = match_utf8(matcher, tenon_buffer_string(repaired), start, flags, match);
    if (outcome >= 0 || outcome == PCRE2_ERROR_PARTIAL) {
        match->start = before_repair(line, match->start);
        match->focus = before_repair(line, match->focus);
    }
    return outcome;
}

int files_match(struct matcher *matcher, tenon_string line, size_t from, int flags,
                struct match *match) {
    *match = (struct match){MATCH_NONE, 0, 0};
    int outcome = spend(matcher, CALLBACK_WORK + line.size);
    if (!outcome)
        outcome = tenon_utf8_prefix(line) == line.size
                      ? match_utf8(matcher, line, from, flags, match)
                      : match_repaired(matcher, line, from, flags, match);

    if (outcome >= 0 || outcome == PCRE2_ERROR_PARTIAL)
        match->kind = outcome >= 0 ? MATCH_FOUND : MATCH_NEEDS_MORE;
    else if (outcome == PCRE2_ERROR_NOMATCH)
        match->start = line.size;
    else
        return outcome == STOPPED ? ECANCELED : outcome == PCRE2_ERROR_NOMEMORY ? ENOMEM : ERANGE;
    return 0;
}
