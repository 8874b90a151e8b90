/* search_files.c - the paths below a folder that match a glob. */
#include "excludes.h"
#include "parameters.h"

TENON_STRUCT(files_search_args,
    required(path, cstring, "The directory to search"),
    required(pattern, cstring, "A glob for the whole path below that directory, such as **/*.c or "
                               "**/*config*; it is case-sensitive"),
    defaulted(excludes, array(cstring), empty,
              "Globs for entries to leave out with all below them, such as **/node_modules",
              .key = "excludePatterns"),
    defaulted(skip_ignored, boolean, false, FILES_SKIP_IGNORED, .key = "skipIgnored"));

/* No match can lie deeper than this, so *.c need not look below the top. */
static size_t reach_of(const char *pattern) {
    if (*pattern == '!' || strstr(pattern, "**"))
        return SIZE_MAX;
    size_t depth = 1;
    for (; *pattern; pattern++)
        depth += *pattern == '/';
    return depth;
}

static tenon_result files_search(tenon_call *call, const struct files_search_args *args) {
    const tenon_glob *wanted = NULL;
    struct excludes excludes = {0};
    TENON_STEP(files_glob(call, args->pattern, &wanted));
    TENON_STEP(
        files_compile_excludes(call, args->excludes.items, args->excludes.count, false, &excludes));
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, 0));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target, args->skip_ignored ? WALK_SKIP_IGNORED : 0));

    tenon_buffer *text = tenon_call_buffer(call);
    size_t reach = reach_of(args->pattern), cap = tenon_max_result(call);
    for (tenon_file_info info; text->size <= cap && files_walk_on(&walk);) {
        if (files_is_excluded(&excludes, &walk))
            continue;
        if (tenon_glob_matches(wanted, files_walk_relative(&walk)) &&
            (walk.type != TENON_FILE_LINK || files_walk_describe(&walk, &info))) {
            if (text->size)
                tenon_buffer_putc(text, '\n');
            tenon_buffer_name(text, (tenon_string){walk.path, walk.size});
        }
        if (walk.depth < reach)
            files_walk_in(&walk);
    }
    TENON_STEP(files_walk_outcome(&walk));
    if (!text->size)
        tenon_buffer_puts(text, "No matches found");
    return files_answer(call, text,
                        "There are more matches. Use a narrower path or pattern, add "
                        "excludePatterns, or set skipIgnored.");
}

TENON_EXTERN_TOOL(files_search, (reads, takes(files_search_args)),
    "Finds files and directories by name, and returns their full paths. It matches names only: "
    "grep_files searches contents. The pattern is a glob, so *.c finds only the top level, and "
    "**/*.c finds every level.",
    .key = "search_files", .title = "Find files by name");
