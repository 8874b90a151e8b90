/* search_files.c - the paths below a folder that match a glob. */
#include "parameters.h"
#include "selection.h"

TENON_STRUCT(files_search_args,
    required(path, cstring, "The directory to search"),
    required(pattern, cstring, "A glob for the whole path below that directory, such as **/*.c or "
                               "**/*config*; it is case-sensitive"),
    defaulted(excludes, array(cstring), empty,
              "Globs for entries to leave out with all below them, such as **/node_modules",
              .key = "excludePatterns"),
    defaulted(skip_ignored, boolean, false, FILES_SKIP_IGNORED, .key = "skipIgnored"));

/* The caller asked for this, so it is worth a word only where a name was sought in vain. */
static void pass_ignored(const struct walk *walk, const struct selection *wanted,
                         struct omissions *omissions) {
    bool may_hold = walk->type == TENON_FILE_FOLDER && files_may_select_below(wanted, walk);
    if ((wanted->is_specific || files_asks_for_folder(wanted, walk)) &&
        (may_hold || files_selects(wanted, walk)))
        files_omit_ignored(walk, files_asks_for_folder(wanted, walk), omissions);
}

static tenon_result files_search(tenon_call *call, const struct files_search_args *args) {
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_LISTING));
    struct selection wanted;
    struct excludes excludes = {0};
    TENON_STEP(files_select(&target, args->pattern, 0, &wanted));
    TENON_STEP(
        files_exclude(&target, args->excludes.items, args->excludes.count, false, &excludes));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target, args->skip_ignored ? WALK_MARK_IGNORED : 0));

    SCOPED(files_omissions_free) struct omissions omissions = {0};
    tenon_buffer *text = tenon_call_buffer(call);
    for (size_t cap = tenon_max_result(call); text->size <= cap && files_walk_on(&walk);) {
        if (files_is_excluded(&excludes, &walk))
            continue;
        if (walk.ignored) {
            pass_ignored(&walk, &wanted, &omissions);
            continue;
        }
        if (files_selects(&wanted, &walk) && files_walk_finds_target(&walk)) {
            if (text->size)
                tenon_buffer_putc(text, '\n');
            tenon_buffer_name(text, (tenon_string){walk.path, walk.size});
        }
        if (walk.type == TENON_FILE_LINK)
            files_omit_link(&walk, &wanted, false, &omissions);
        else if (walk.type == TENON_FILE_FOLDER && files_may_select_below(&wanted, &walk))
            files_enter_or_omit(&walk, &omissions);
    }
    TENON_STEP(files_walk_outcome(&walk));

    const char *hint = NULL;
    if (!text->size)
        TENON_STEP(files_suggest_glob(&target, &wanted, &excludes,
                                      args->skip_ignored ? WALK_SKIP_IGNORED : 0, &hint));
    return files_answer_search(call, text, &omissions, hint,
                               "There are more matches. Use a narrower path or pattern, add "
                               "excludePatterns, or set skipIgnored.");
}

TENON_EXTERN_TOOL(files_search, (reads, takes(files_search_args)),
    "Finds files and directories by name, and returns their full paths. It matches names only: "
    "grep_files searches contents. The pattern is a glob, so *.c finds only the top level, and "
    "**/*.c finds every level.",
    .key = "search_files", .title = "Find files by name");
