/* pattern.c - all that calls PCRE2. */
#include "pattern.h"

#include "io.h"

#include <errno.h>

#define UNICODE (PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF)

enum { MATCH_LIMIT = 10000000, PREFILTER_LIMIT = 20000, MAX_STACK = 64 << 20 };

/* A match can take time quadratic in the line, so one above this size must be able to stop. */
enum { LONG_LINE = 16 << 10 };

static pcre2_code *compile(tenon_string source, uint32_t options, uint32_t jit, int *error,
                           size_t *offset) {
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.data, source.size, options, error, offset, NULL);
    if (code)
        pcre2_jit_compile(code, jit); /* Where this fails, the interpreter gives the same. */
    return code;
}

static bool is_ascii(tenon_string text) {
    char bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits |= text.data[i];
    return !(bits & 0x80);
}

/* Without them the search is only slower, so a failure here is no error. */
static void compile_all(struct prefilters *prefilters, const struct prefilter *prefilter,
                        uint32_t options) {
    int error;
    size_t offset;
    for (size_t i = 0; i < prefilter->count; i++) {
        if (!(options & PCRE2_UTF) && !is_ascii(prefilter->sources[i]))
            return;
        prefilters->codes[i] =
            compile(prefilter->sources[i], options, PCRE2_JIT_COMPLETE, &error, &offset);
        if (!prefilters->codes[i])
            return;
    }
    prefilters->count = prefilter->count;
}

static void compile_prefilters(struct pattern *pattern, tenon_buffer *scratch) {
    struct prefilter prefilter = files_derive_prefilter(pattern->source, scratch);
    uint32_t options =
        pattern->options | PCRE2_MULTILINE | (prefilter.any_case ? PCRE2_CASELESS : 0);
    compile_all(&pattern->prefilters, &prefilter, options);
    if (!prefilter.plain || (options & PCRE2_CASELESS))
        compile_all(&pattern->ascii_prefilters, &prefilter, options & ~UNICODE);
    pattern->prefilters_are_plain = prefilter.plain;
}

/* PCRE2 gives the longest lookbehind, in characters. Each may lie within another. */
static size_t reach_of(const struct pattern *pattern) {
    enum { LONGEST_CHARACTER = 4 };
    uint32_t longest = 0;
    pcre2_pattern_info(pattern->line, PCRE2_INFO_MAXLOOKBEHIND, &longest);
    size_t groups = 1;
    for (size_t i = 0; i < pattern->source.size; i++)
        groups += pattern->source.data[i] == '(';
    return groups * longest * LONGEST_CHARACTER;
}

tenon_result files_compile(tenon_call *call, tenon_string source, struct pattern_options options,
                           struct pattern *pattern) {
    pattern->call = call;
    pattern->source = options.literal ? files_quote(source, tenon_call_buffer(call)) : source;
    pattern->options =
        UNICODE | PCRE2_NEVER_BACKSLASH_C | (options.ignore_case ? PCRE2_CASELESS : 0);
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
    pattern->reach = reach_of(pattern);
    compile_prefilters(pattern, tenon_call_buffer(call));
    return tenon_done();
}

bool files_wants_line_break(const struct pattern *pattern) {
    bool in_class = false;
    const char *end = pattern->source.data + pattern->source.size;
    for (const char *at = pattern->source.data; at < end; at += 1 + (*at == '\\')) {
        if (!in_class && (*at == '\n' || (*at == '\\' && at[1] == 'n')))
            return true;
        in_class = *at == '[' || (in_class && *at != ']');
    }
    return false;
}

void files_pattern_free(struct pattern *pattern) {
    pcre2_code_free(pattern->line);
    for (size_t i = 0; i < FILES_MAX_PREFILTERS; i++) {
        pcre2_code_free(pattern->prefilters.codes[i]);
        pcre2_code_free(pattern->ascii_prefilters.codes[i]);
    }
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
    int outcome = pcre2_match(code, (PCRE2_SPTR)text.data, text.size, from, options, matcher->data,
                              matcher->context);
    /* Few patterns need more than the small stack that comes free. */
    if (outcome != PCRE2_ERROR_JIT_STACKLIMIT || matcher->stack ||
        !(matcher->stack = pcre2_jit_stack_create(1 << 20, MAX_STACK, NULL)))
        return outcome;
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return run(matcher, code, text, from, options);
}

static bool has_long_line(tenon_string lines) {
    enum { HALF = LONG_LINE / 2 };
    for (size_t at = 0; at + HALF <= lines.size; at += HALF)
        if (!memchr(lines.data + at, '\n', HALF))
            return true;
    return false;
}

struct candidates files_begin_candidates(const struct pattern *pattern, tenon_string lines) {
    if (!pattern->prefilters.count || (!pattern->prefilters_are_plain && has_long_line(lines)))
        return (struct candidates){0};
    bool ascii = pattern->ascii_prefilters.count && is_ascii(lines);
    return (struct candidates){.prefilters =
                                   ascii ? &pattern->ascii_prefilters : &pattern->prefilters};
}

void files_pass_to_candidate(struct matcher *matcher, struct candidates *candidates,
                             tenon_string *lines) {
    if (!candidates->prefilters)
        return;
    pcre2_set_match_limit(matcher->context, PREFILTER_LIMIT);
    const char *end = lines->data + lines->size, *first = end;
    for (size_t i = 0; i < candidates->prefilters->count; i++) {
        const char **next = &candidates->next[i];
        if (!*next || *next < lines->data) {
            int outcome = run(matcher, candidates->prefilters->codes[i], *lines, 0, 0);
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
    if (line.size > LONG_LINE || unfinished) {
        if (!matcher->stoppable && !(matcher->stoppable = compile_stoppable(matcher->pattern)))
            return ENOMEM;
        code = matcher->stoppable;
    }
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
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
