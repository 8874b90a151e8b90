/* grep_files.c - the lines of files that match a pattern. */
#include "parameters.h"
#include "search_folder.h"

TENON_ENUM(files_output,
    value(OUTPUT_LINES, "lines"), value(OUTPUT_FILES, "files"), value(OUTPUT_COUNT, "count"));

TENON_STRUCT(files_grep_args,
    required(path, cstring, "The file or directory to search"),
    required(pattern, string, "A Perl-compatible regular expression, matched within single lines"),
    defaulted(literal, boolean, false, "Take the pattern as plain text"),
    defaulted(ignore_case, boolean, false, "Match in any case", .key = "ignoreCase"),
    optional(glob, cstring, "Search only these files: *.c goes by name at any depth, and a glob "
                            "with a slash, such as src/**/*.c, by the path below the directory"),
    defaulted(context, integer_in(0, 10000), 0, "How many lines to show before and after a match"),
    defaulted(output, enum(files_output), OUTPUT_LINES,
              "The matching lines, only the files that have any, or a count for each such file"));

static struct report_options report_options(tenon_call *call, const struct files_grep_args *args) {
    static const enum report_output outputs[] = {
        [OUTPUT_LINES] = FILES_LINES, [OUTPUT_FILES] = FILES_FILES, [OUTPUT_COUNT] = FILES_COUNT};
    /* Past this much, the text passes the cap even without what `answer` drops. */
    size_t cap = tenon_max_result(call), slack = sizeof FILES_GROUP_MARK;
    return (struct report_options){outputs[args->output], (size_t)args->context,
                                   cap + (cap < SIZE_MAX - slack) * slack};
}

/* Drops the mark before the first group and the ending of the last line. */
static tenon_result answer(tenon_call *call, const struct files_grep_args *args,
                           tenon_buffer *text) {
    size_t lead = args->context && args->output == OUTPUT_LINES ? strlen(FILES_GROUP_MARK) : 0;
    if (text->failed)
        return tenon_no_memory(call);
    if (!text->size)
        return files_success(call, "No matches found");
    text->size -= lead + 1;
    memmove(text->data, text->data + lead, text->size);
    return files_answer(call, text,
                        "There are more matches. Use a narrower path, glob or pattern, or set "
                        "output to files or count.");
}

static tenon_result files_grep(tenon_call *call, const struct files_grep_args *args) {
    SCOPED(files_pattern_free) struct pattern pattern = {0};
    TENON_STEP(files_compile(call, args->pattern,
                             (struct pattern_options){args->literal, args->ignore_case}, &pattern));
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, 0));

    struct search_options options = {&pattern, .report = report_options(call, args)};
    if (args->has_glob && *args->glob) {
        TENON_STEP(files_glob(call, args->glob, &options.glob));
        options.glob_by_name = !strchr(args->glob, '/');
    }
    tenon_buffer *text = tenon_call_buffer(call);
    TENON_STEP(files_search_contents(&target, &options, text));
    if (!text->size && !text->failed && files_wants_line_break(&pattern))
        return tenon_refuse(
            call,
            "The pattern has a line break, but each line is matched alone, "
            "without its ending. Search for one line, and set context to see the lines around it.");
    return answer(call, args, text);
}

TENON_EXTERN_TOOL(files_grep, (reads, takes(files_grep_args)),
    "Searches the contents of files for a regular expression or plain text, and returns "
    "PATH:LINE:TEXT for each matching line. Skips binary files, symbolic links, .git and what "
    ".gitignore excludes. To find files by name use search_files.",
    .key = "grep_files", .title = "Search file contents");
