#include "pattern.h"

#include "bytes/bytes.h"

#define UNICODE (PCRE2_UTF | PCRE2_UCP)

pcre2_code *files_compile_code(tenon_string source, uint32_t options, int *error, size_t *offset) {
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.data, source.size, options, error, offset, NULL);
    if (code) /* Where this fails, the interpreter gives the same. */
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

/* Without them the search is only slower, so a failure here is no error. */
static void compile_all(struct prefilters *prefilters, const struct prefilter *prefilter,
                        uint32_t options) {
    int error;
    size_t offset;
    for (size_t i = 0; i < prefilter->count; i++) {
        prefilters->codes[i] = files_compile_code(prefilter->sources[i], options, &error, &offset);
        if (!prefilters->codes[i])
            return;
    }
    prefilters->count = prefilter->count;
}

static void compile_prefilters(struct pattern *pattern, tenon_buffer *scratch) {
    struct prefilter prefilter = files_derive_prefilter(pattern->source, scratch);
    uint32_t options =
        pattern->options | PCRE2_MULTILINE | (prefilter.any_case ? PCRE2_CASELESS : 0);
    pattern->prefilters_are_plain = prefilter.plain;
    pattern->bytes_always_serve = prefilter.plain && !(options & PCRE2_CASELESS);
    if (!pattern->bytes_always_serve)
        compile_all(&pattern->unicode_prefilters, &prefilter, options);
    if (pattern->bytes_always_serve || bytes_are_ascii(pattern->source))
        compile_all(&pattern->byte_prefilters, &prefilter, options & ~UNICODE);
}

static bool minds_encoding(tenon_string source) {
    for (const char *at = source.data; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (strchr("opPwx", at[1]))
            return true;
    return !bytes_are_ascii(source) || strstr(source.data, "[:");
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

/* (?=.*a)(?=.*b) asks for both in any order. If it fails at a line's start it fails all along the
 * line, where PCRE2 would try it again at each character. */
static bool only_looks_ahead(tenon_string source) {
    static const char opening[] = "(?=.*";
    const char *first = source.data + (strncmp(source.data, "(?i)", 4) ? 0 : 4), *at = first;
    while (!strncmp(at, opening, strlen(opening))) {
        for (at += strlen(opening); *at != ')'; at += 1 + (*at == '\\'))
            if (strchr("(|[", *at) || (*at == '\\' && strchr("cGQ", at[1])))
                return false;
        at++;
    }
    tenon_string rest = {at, source.size - (size_t)(at - source.data)};
    return at > first && (!rest.size || tenon_string_is(rest, ".*"));
}

tenon_result files_compile(tenon_call *call, tenon_string source, struct pattern_options options,
                           struct pattern *pattern) {
    pattern->call = call;
    pattern->source = options.literal ? files_quote(source, tenon_call_buffer(call)) : source;
    pattern->options =
        UNICODE | PCRE2_NEVER_BACKSLASH_C | (options.ignore_case ? PCRE2_CASELESS : 0);
    if (only_looks_ahead(pattern->source))
        pattern->options |= PCRE2_ANCHORED;
    int error;
    size_t offset;
    pattern->line = files_compile_code(pattern->source, pattern->options, &error, &offset);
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
    pattern->minds_encoding = minds_encoding(pattern->source);
    /* U+00C0 to U+01FF, and U+1000 to U+1FFF, start with these bytes. */
    pattern->has_accent = strpbrk(pattern->source.data, "\xc3\xc4\xc5\xc6\xc7\xe1");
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
        pcre2_code_free(pattern->unicode_prefilters.codes[i]);
        pcre2_code_free(pattern->byte_prefilters.codes[i]);
    }
}
