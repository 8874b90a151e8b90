/* directory_tree.c - what lies below a folder, as JSON. */
#include "parameters.h"
#include "selection.h"

TENON_STRUCT(files_tree_args,
    required(path, cstring, "The directory"),
    defaulted(excludes, array(cstring), empty,
              "Globs for entries to leave out; a plain name such as node_modules counts at any depth",
              .key = "excludePatterns"),
    optional(depth, integer_in(1, INT64_MAX), "How many levels to show; 1 is the top level only"),
    defaulted(skip_ignored, boolean, false, FILES_SKIP_IGNORED, .key = "skipIgnored"));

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
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_LISTING));
    struct excludes excludes = {0};
    TENON_STEP(files_exclude(&target, args->excludes.items, args->excludes.count, true, &excludes));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, &target,
                                WALK_LEAVING | (args->skip_ignored ? WALK_SKIP_IGNORED : 0)));

    tenon_buffer *text = tenon_call_buffer(call), *name = tenon_call_buffer(call);
    tenon_buffer_putc(text, '[');
    for (size_t cap = tenon_max_result(call); text->size <= cap && files_walk_on(&walk);) {
        if (!walk.leaving && files_is_excluded(&excludes, &walk))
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
        if (walk.unreadable) {
            tenon_buffer_putc(text, ',');
            put_line(text, indent + 2, "\"error\": ");
            tenon_buffer_printf(text, "\"Could not read this directory: %s\"",
                                strerror(walk.unreadable));
        }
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
