/* find.c - what lies below a folder: as a tree, or the paths that match a glob. */
#include "parameters.h"
#include "walk.h"

TENON_STRUCT(files_tree_args,
    required(path, cstring, "The directory"),
    defaulted(excludes, array(cstring), empty,
              "Globs for entries to leave out; a plain name such as node_modules counts at any depth",
              .key = "excludePatterns"),
    optional(depth, integer_in(1, INT64_MAX), "How many levels to show; 1 is the top level only"),
    defaulted(skip_ignored, boolean, false, FILES_SKIP_IGNORED, .key = "skipIgnored"));

TENON_STRUCT(files_search_args,
    required(path, cstring, "The directory to search"),
    required(pattern, cstring, "A glob for the whole path below that directory, such as **/*.c or "
                               "**/*config*; it is case-sensitive"),
    defaulted(excludes, array(cstring), empty,
              "Globs for entries to leave out with all below them, such as **/node_modules",
              .key = "excludePatterns"),
    defaulted(skip_ignored, boolean, false, FILES_SKIP_IGNORED, .key = "skipIgnored"));

enum { MAX_EXCLUDES = 1000 };

struct excludes {
    const tenon_glob **globs;
    size_t count;
};

/* With `anywhere`, a pattern that has no star counts at any depth too. */
static tenon_result compile_excludes(tenon_call *call, const char *const *patterns, size_t count,
                                     bool anywhere, struct excludes *excludes) {
    if (count > MAX_EXCLUDES)
        return tenon_refuse(call, "excludePatterns may hold at most %d globs. Use wider ones.",
                            MAX_EXCLUDES);
    *excludes = (struct excludes){tenon_alloc(call, 2 * count + 1, sizeof *excludes->globs), 0};
    if (!excludes->globs)
        return tenon_no_memory(call);
    for (size_t i = 0; i < count; i++) {
        if (tenon_should_stop(call))
            return tenon_stopped(call);
        TENON_STEP(files_glob(call, patterns[i], &excludes->globs[excludes->count++]));
        if (anywhere && *patterns[i] && !strchr(patterns[i], '*'))
            TENON_STEP(files_glob(call, tenon_format(call, "**/%s", patterns[i]),
                                  &excludes->globs[excludes->count++]));
    }
    return tenon_done();
}

static bool is_excluded(const struct excludes *excludes, const struct walk *walk) {
    for (size_t i = 0; i < excludes->count; i++)
        if (tenon_glob_matches(excludes->globs[i], files_walk_relative(walk)))
            return true;
    return false;
}

/* The tree is written as the walk goes, so that it can stop at the cap. */

static void put_line(tenon_buffer *text, size_t indent, const char *start) {
    char *end = tenon_buffer_reserve(text, 1 + indent);
    if (end) {
        *end = '\n';
        memset(end + 1, ' ', indent);
        text->size += 1 + indent;
    }
    tenon_buffer_puts(text, start);
}

static bool is_array_empty(const tenon_buffer *text) {
    return text->failed || text->data[text->size - 1] == '[';
}

static void close_array(tenon_buffer *text, size_t indent) {
    if (is_array_empty(text))
        tenon_buffer_putc(text, ']');
    else
        put_line(text, indent, "]");
}

static void open_entry(tenon_buffer *text, size_t indent, const struct walk *walk,
                       tenon_buffer *name) {
    name->size = 0;
    tenon_buffer_name(name, tenon_string_of(walk->name));
    if (!is_array_empty(text))
        tenon_buffer_putc(text, ',');
    put_line(text, indent, "{");
    put_line(text, indent + 2, "\"name\": ");
    tenon_json_write_string(text, tenon_buffer_string(name));
    tenon_buffer_putc(text, ',');
    put_line(text, indent + 2,
             walk->type == TENON_FILE_FOLDER ? "\"type\": \"directory\"" : "\"type\": \"file\"");
}

static tenon_result files_tree(tenon_call *call, const struct files_tree_args *args) {
    struct excludes excludes = {0};
    TENON_STEP(compile_excludes(call, args->excludes.items, args->excludes.count, true, &excludes));
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, 0));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target,
                                WALK_LEAVING | (args->skip_ignored ? WALK_SKIP_IGNORED : 0)));

    tenon_buffer *text = tenon_call_buffer(call), *name = tenon_call_buffer(call);
    tenon_buffer_putc(text, '[');
    for (size_t cap = tenon_max_result(call); text->size <= cap && files_walk_on(&walk);) {
        if (!walk.leaving && is_excluded(&excludes, &walk))
            continue;
        size_t indent = 4 * walk.depth - 2;
        bool has_children = walk.type == TENON_FILE_FOLDER && walk.depth != (uint64_t)args->depth;
        if (!walk.leaving)
            open_entry(text, indent, &walk, name);
        if (!walk.leaving && has_children) {
            tenon_buffer_putc(text, ',');
            put_line(text, indent + 2, "\"children\": [");
            if (files_walk_in(&walk))
                continue;
        }
        if (has_children)
            close_array(text, indent + 2);
        put_line(text, indent, "}");
    }
    TENON_STEP(files_walk_outcome(&walk));
    close_array(text, 0);
    return files_answer(call, text,
                        "The JSON is incomplete. For a smaller tree give a depth, set skipIgnored, "
                        "add excludePatterns, or choose a subdirectory.");
}

TENON_EXTERN_TOOL(files_tree, (reads, takes(files_tree_args)),
    "Returns everything below a directory as a JSON tree of {name, type, children}. For an "
    "overview of a project set skipIgnored, and a depth of 2 or 3.",
    .key = "directory_tree", .title = "Show a directory tree");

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
        compile_excludes(call, args->excludes.items, args->excludes.count, false, &excludes));
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, 0));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target, args->skip_ignored ? WALK_SKIP_IGNORED : 0));

    tenon_buffer *text = tenon_call_buffer(call);
    size_t reach = reach_of(args->pattern), cap = tenon_max_result(call);
    for (tenon_file_info info; text->size <= cap && files_walk_on(&walk);) {
        if (is_excluded(&excludes, &walk))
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
