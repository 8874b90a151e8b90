/* grep_files.c - the lines of files that match a pattern. */
#include "charset/charset.h"
#include "parameters.h"
#include "search_folder.h"
#include "state.h"

#include <errno.h>

TENON_ENUM(files_output,
    value(OUTPUT_LINES, "lines"), value(OUTPUT_FILES, "files"), value(OUTPUT_COUNT, "count"));

TENON_STRUCT(files_grep_args,
    required(path, cstring, "The file or directory to search"),
    required(pattern, string, "A Perl-compatible regular expression, matched within single lines"),
    defaulted(literal, boolean, false, "Take the pattern as plain text"),
    defaulted(ignore_case, boolean, false, "Match in any case", .key = "ignoreCase"),
    optional(glob, cstring, "Search only these files: *.c goes by name at any depth, and a glob "
                            "with a slash, such as src/**/*.c, by the path below the directory",
             .blank_is_absent = true),
    defaulted(context, integer_in(0, 10000), 0, "How many lines to show before and after a match"),
    defaulted(output, enum(files_output), OUTPUT_LINES,
              "The matching lines, only the files that have any, or a count for each such file"),
    defaulted(skip_ignored, boolean, true, FILES_SKIP_IGNORED, .key = "skipIgnored"),
    optional(encoding, cstring, "That of the files that are not UTF-8, such as windows-1252",
             .blank_is_absent = true));

static struct report_options report_options(tenon_call *call, const struct files_grep_args *args) {
    static const enum report_output outputs[] = {
        [OUTPUT_LINES] = FILES_LINES, [OUTPUT_FILES] = FILES_FILES, [OUTPUT_COUNT] = FILES_COUNT};
    /* Past this much, the text passes the cap even without what `trim` drops. */
    size_t cap = tenon_max_result(call), slack = sizeof FILES_GROUP_MARK;
    return (struct report_options){outputs[args->output], (size_t)args->context,
                                   cap + (cap < SIZE_MAX - slack) * slack};
}

static tenon_result check_encoding(tenon_call *call, const char *label) {
    int error = charset_of_file(label, tenon_string_of(""), &(struct charset){0});
    if (error == EINVAL)
        return tenon_refuse(call,
                            "The encoding '%s' is unknown. Give one such as windows-1252, "
                            "shift_jis or utf-16le.",
                            tenon_excerpt(call, tenon_string_of(label)));
    return error ? files_check_path(call, "load the encoding", label, error) : tenon_done();
}

/* Drops the mark before the first group and the ending of the last line. */
static void trim(tenon_buffer *text, const struct report_options *options) {
    size_t lead = options->context && options->output == FILES_LINES ? strlen(FILES_GROUP_MARK) : 0;
    if (text->size && !text->failed) {
        text->size -= lead + 1;
        memmove(text->data, text->data + lead, text->size);
    }
}

/* These mean something else to grep, and here quietly match nothing. */
static const char *hint_at_syntax(const struct files_grep_args *args, bool picked_any) {
    if (!picked_any && args->has_glob && strchr(args->glob, ',') && !strchr(args->glob, '{'))
        return "The glob picks no file. For one of several, use braces, as in *.{c,h}.";
    const char *at = args->pattern.data, *end = at + args->pattern.size;
    for (; !args->literal && at + 1 < end; at += 1 + (*at == '\\'))
        if (*at == '\\' && (at[1] == '|' || at[1] == '<' || at[1] == '>'))
            return "In this syntax \\|, \\< and \\> are plain characters. Write | for either, and "
                   "\\b for the edge of a word.";
    return NULL;
}

/* Converting documents ends early enough to search the rest, and to say how many are left. */
static double end_of_converting(const tenon_call *call) {
    enum { MOST_RESERVED = 8 };
    double left = tenon_seconds_left(call);
    return tenon_clock() + left - (left / 3 < MOST_RESERVED ? left / 3 : MOST_RESERVED);
}

static tenon_result files_grep(tenon_call *call, const struct files_state *state,
                               const struct files_grep_args *args) {
    SCOPED(files_pattern_free) struct pattern pattern = {0};
    TENON_STEP(files_compile(call, args->pattern,
                             (struct pattern_options){args->literal, args->ignore_case}, &pattern));
    SCOPED(files_trim_text_cache) struct text_cache cache = {.journal_path = state->journal_path};
    struct search_options options = {&pattern,
                                     report_options(call, args),
                                     .cache = &cache,
                                     .converts_until = end_of_converting(call),
                                     .encoding = args->has_encoding ? args->encoding : NULL,
                                     .skip_ignored = args->skip_ignored};
    if (options.encoding)
        TENON_STEP(check_encoding(call, options.encoding));
    TARGET(target, call, args->path);
    target.verb = "search";
    TENON_STEP(files_find(&target, 0));
    if (args->has_glob && target.place.info.type == TENON_FILE_FOLDER)
        TENON_STEP(files_select(&target, args->glob, SELECT_FILES, &options.selection));

    SCOPED(files_omissions_free) struct omissions omissions = {0};
    struct findings findings = {tenon_call_buffer(call), .omissions = &omissions};
    TENON_STEP(files_search_contents(&target, &options, &findings));
    if (!findings.text->size && !findings.text->failed && files_wants_line_break(&pattern))
        return tenon_refuse(
            call,
            "The pattern has a line break, but each line is matched alone, "
            "without its ending. Search for one line, and set context to see the lines around it.");

    const char *hint = findings.text->size ? NULL : hint_at_syntax(args, findings.picked_any);
    if (!findings.picked_any)
        TENON_STEP(files_suggest_glob(&target, &options.selection, &(struct excludes){0},
                                      args->skip_ignored ? WALK_SKIP_IGNORED : 0, &hint));
    trim(findings.text, &options.report);
    return files_answer_search(call, findings.text, &omissions, hint,
                               "There are more matches. Use a narrower path, glob or pattern, or "
                               "set output to files or count.");
}

TENON_EXTERN_TOOL(files_grep, (reads, uses(files_state), takes(files_grep_args)),
    "Searches the contents of files for a regular expression or plain text, and returns "
    "PATH:LINE:TEXT for each matching line, also in PDF, docx, xlsx and pptx. Skips binary files, "
    "symbolic links and secrets. To find files by name use search_files.",
    .key = "grep_files", .title = "Search file contents");
