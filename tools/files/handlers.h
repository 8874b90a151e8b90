/* handlers.h - each tool's arguments and its handler. files.c makes tools of them. */
#ifndef FILES_HANDLERS_H
#define FILES_HANDLERS_H

#include <math.h>
#include <tenon/tenon.h>

#define FILES_PATH ", absolute or relative to the first allowed directory"
#define FILES_ENCODING "Such as windows-1252; not needed for UTF-8, or UTF-16 with a BOM"
#define FILES_SKIP_IGNORED "Leave out .git and whatever .gitignore files exclude"

TENON_STRUCT(files_path_args,
    required(path, cstring, "The path, absolute or relative"));

TENON_STRUCT(files_read_args,
    required(path, cstring, "The file" FILES_PATH),
    optional(head, number_in(0, INFINITY), "Return only the first N lines"),
    optional(tail, number_in(0, INFINITY), "Return only the last N lines"),
    optional(offset, number_in(0, INFINITY), "The first line to return, counted from 1"),
    optional(limit, number_in(0, INFINITY), "How many lines to return, from offset"),
    optional(encoding, cstring, FILES_ENCODING));

TENON_STRUCT(files_read_many_args,
    required(paths, array_in(cstring, 1, INT64_MAX), "The files"));

tenon_result files_read(tenon_call *call, const struct files_read_args *args);
tenon_result files_read_many(tenon_call *call, const struct files_read_many_args *args);
tenon_result files_read_media(tenon_call *call, const struct files_path_args *args);

TENON_STRUCT(files_write_args,
    required(path, cstring, "The file" FILES_PATH),
    required(content, string, "The whole new text of the file"));

TENON_STRUCT(files_append_args,
    required(path, cstring, "The file"),
    required(content, string, "The text to add, exactly; no line break is put before or after it"),
    optional(encoding, cstring, FILES_ENCODING));

TENON_STRUCT(files_change,
    required(old_text, string, "The text to replace, with enough around it to occur only once",
             .key = "oldText"),
    required(new_text, string, "The text to put in its place, taken literally", .key = "newText"),
    defaulted(replace_all, boolean, false, "Replace every occurrence", .key = "replaceAll"));

TENON_STRUCT(files_edit_args,
    required(path, cstring, "The file"),
    required(edits, array(struct(files_change)),
             "The replacements, each applied to the result of the one before"),
    defaulted(dry_run, boolean, false, "Return the diff and change nothing", .key = "dryRun"),
    optional(encoding, cstring, FILES_ENCODING));

tenon_result files_write(tenon_call *call, const struct files_write_args *args);
tenon_result files_append(tenon_call *call, const struct files_append_args *args);
tenon_result files_edit(tenon_call *call, const struct files_edit_args *args);
tenon_result files_create_directory(tenon_call *call, const struct files_path_args *args);

TENON_STRUCT(files_transfer_args,
    required(source, cstring, "The existing path"),
    required(destination, cstring, "The new path, with its last name; it must not exist yet"));

TENON_STRUCT(files_delete_args,
    required(path, cstring, "What to delete"),
    defaulted(recursive, boolean, false, "Delete a directory with everything in it"));

tenon_result files_move(tenon_call *call, const struct files_transfer_args *args);
tenon_result files_copy(tenon_call *call, const struct files_transfer_args *args);
tenon_result files_delete(tenon_call *call, const struct files_delete_args *args);

TENON_ENUM(files_order, value(FILES_BY_NAME, "name"), value(FILES_BY_SIZE, "size"));

TENON_STRUCT(files_sizes_args,
    required(path, cstring, "The directory"),
    defaulted(sort_by, enum(files_order), FILES_BY_NAME, "Sort by name, or largest first",
              .key = "sortBy"));

tenon_result files_list(tenon_call *call, const struct files_path_args *args);
tenon_result files_list_sizes(tenon_call *call, const struct files_sizes_args *args);
tenon_result files_describe(tenon_call *call, const struct files_path_args *args);
tenon_result files_list_allowed(tenon_call *call);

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

TENON_ENUM(files_output,
    value(FILES_LINES, "lines"), value(FILES_FILES, "files"), value(FILES_COUNT, "count"));

TENON_STRUCT(files_grep_args,
    required(path, cstring, "The file or directory to search"),
    required(pattern, string, "A Perl-compatible regular expression, matched within single lines"),
    defaulted(literal, boolean, false, "Take the pattern as plain text"),
    defaulted(ignore_case, boolean, false, "Match in any case", .key = "ignoreCase"),
    optional(glob, cstring, "Search only these files: *.c goes by name at any depth, and a glob "
                            "with a slash, such as src/**/*.c, by the path below the directory"),
    defaulted(context, integer_in(0, 10000), 0, "How many lines to show before and after a match"),
    defaulted(output, enum(files_output), FILES_LINES,
              "The matching lines, only the files that have any, or a count for each such file"));

tenon_result files_tree(tenon_call *call, const struct files_tree_args *args);
tenon_result files_search(tenon_call *call, const struct files_search_args *args);
tenon_result files_grep(tenon_call *call, const struct files_grep_args *args);

#endif
