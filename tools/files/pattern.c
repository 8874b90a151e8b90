/* pattern.c - all that calls PCRE2. */
#include "pattern.h"

#include "finder.h"
#include <errno.h>

enum { MATCH_LIMIT = 10000000, FINDER_LIMIT = 20000, MAX_STACK = 64 << 20 };

static pcre2_code *compile(tenon_string source, uint32_t options, uint32_t jit, int *error,
                           size_t *offset) {
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.data, source.size, options, error, offset, NULL);
    if (code)
        pcre2_jit_compile(code, jit); /* Where this fails, the interpreter gives the same. */
    return code;
}

/* Without one the search is only slower, so a failure here is no error. */
static void compile_finder(struct pattern *pattern, tenon_buffer *scratch) {
    struct finder finder = files_derive_finder(pattern->source, scratch);
    uint32_t options = pattern->options | PCRE2_MULTILINE | (finder.any_case ? PCRE2_CASELESS : 0);
    int error;
    size_t offset;
    if (finder.source.size)
        pattern->finder = compile(finder.source, options, PCRE2_JIT_COMPLETE, &error, &offset);
    pattern->finder_is_plain = finder.plain;
}

tenon_result files_compile(tenon_call *call, const struct files_grep_args *args,
                           struct pattern *pattern) {
    pattern->call = call;
    pattern->source =
        args->literal ? files_quote(args->pattern, tenon_call_buffer(call)) : args->pattern;
    pattern->options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C |
                       (args->ignore_case ? PCRE2_CASELESS : 0);
    int error;
    size_t offset;
    pattern->line = compile(pattern->source, pattern->options, PCRE2_JIT_COMPLETE, &error, &offset);
    if (!pattern->line && error == PCRE2_ERROR_HEAP_FAILED)
        return tenon_no_memory(call);
    if (!pattern->line) {
        PCRE2_UCHAR why[256];
        pcre2_get_error_message(error, why, sizeof why);
        return tenon_refuse(call,
                            "The pattern is not a valid regular expression: %s, at offset %zu. "
                            "To search for plain text, set literal to true.",
                            (const char *)why, offset);
    }
    compile_finder(pattern, tenon_call_buffer(call));
    return tenon_done();
}

void files_pattern_free(struct pattern *pattern) {
    pcre2_code_free(pattern->line);
    pcre2_code_free(pattern->finder);
}

static int check_for_stop(pcre2_callout_block *block, void *data) {
    struct matcher *matcher = data;
    (void)block;
    bool stop = ++matcher->attempts % 32 == 0 && tenon_should_stop(matcher->pattern->call);
    return stop ? PCRE2_ERROR_CALLOUT : 0;
}

bool files_matcher_create(struct matcher *matcher, const struct pattern *pattern) {
    *matcher = (struct matcher){.pattern = pattern,
                                .data = pcre2_match_data_create(1, NULL),
                                .context = pcre2_match_context_create(NULL)};
    if (!matcher->data || !matcher->context)
        return false;
    pcre2_set_callout(matcher->context, check_for_stop, matcher);
    pcre2_set_heap_limit(matcher->context, MAX_STACK >> 10);
    return true;
}

void files_matcher_free(struct matcher *matcher) {
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    pcre2_code_free(matcher->stoppable);
}

static int run(struct matcher *matcher, const pcre2_code *code, tenon_string text, size_t from,
               uint32_t options) {
    pcre2_set_match_limit(matcher->context,
                          code == matcher->pattern->finder ? FINDER_LIMIT : MATCH_LIMIT);
    int outcome = pcre2_match(code, (PCRE2_SPTR)text.data, text.size, from, options, matcher->data,
                              matcher->context);
    /* Few patterns need more than the small stack that comes free. */
    if (outcome != PCRE2_ERROR_JIT_STACKLIMIT || matcher->stack ||
        !(matcher->stack = pcre2_jit_stack_create(1 << 20, MAX_STACK, NULL)))
        return outcome;
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return run(matcher, code, text, from, options);
}

bool files_find_candidate(struct matcher *matcher, tenon_string lines, size_t *at) {
    int outcome = run(matcher, matcher->pattern->finder, lines, 0, 0);
    *at = outcome >= 0 ? pcre2_get_startchar(matcher->data) : SIZE_MAX;
    return outcome >= 0 || outcome == PCRE2_ERROR_NOMATCH;
}

/* The pattern with a callout at the start of each attempt: after settings such as (*UCP), which
 * must come first. */
static pcre2_code *compile_stoppable(const struct pattern *pattern) {
    const char *source = pattern->source.data, *rest = source;
    while (!strncmp(rest, "(*", 2)) {
        size_t size = 2 + strspn(rest + 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_=0123456789");
        if (rest[size] != ')')
            break;
        rest += size + 1;
    }
    tenon_buffer text = {0};
    tenon_buffer_append(&text, source, (size_t)(rest - source));
    tenon_buffer_puts(&text, "(?C)");
    tenon_buffer_append(&text, rest, pattern->source.size - (size_t)(rest - source));

    int error;
    size_t offset;
    pcre2_code *code = text.failed
                           ? NULL
                           : compile((tenon_string){text.data, text.size}, pattern->options,
                                     PCRE2_JIT_COMPLETE | PCRE2_JIT_PARTIAL_HARD, &error, &offset);
    tenon_buffer_free(&text);
    return code;
}

int files_match(struct matcher *matcher, tenon_string line, size_t from, bool unfinished,
                struct match *match) {
    const pcre2_code *code = matcher->pattern->line;
    if (line.size > FILES_LONG_LINE || unfinished) {
        if (!matcher->stoppable && !(matcher->stoppable = compile_stoppable(matcher->pattern)))
            return ENOMEM;
        code = matcher->stoppable;
    }
    int outcome = check_for_stop(NULL, matcher);
    if (!outcome)
        outcome = run(matcher, code, line, from, unfinished ? PCRE2_PARTIAL_HARD : 0);

    *match = (struct match){MATCH_NONE, line.size};
    if (outcome >= 0 || outcome == PCRE2_ERROR_PARTIAL)
        *match = (struct match){outcome >= 0 ? MATCH_FOUND : MATCH_NEEDS_MORE,
                                pcre2_get_startchar(matcher->data)};
    else if (outcome != PCRE2_ERROR_NOMATCH)
        return outcome == PCRE2_ERROR_CALLOUT    ? ECANCELED
               : outcome == PCRE2_ERROR_NOMEMORY ? ENOMEM
                                                 : ERANGE;
    return 0;
}
