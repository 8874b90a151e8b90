/* files.c - the tools, and what a model is told about each. */
#include "files.h"

#include "handlers.h"

TENON_TOOL(files_read, (reads, takes(files_read_args)),
    "Reads a text file and returns its text as it is, without line numbers. For part of a large "
    "file give head, or tail, or offset and limit. A long result is cut, and its last line then "
    "gives the offset to go on from. For images and other binary files use read_media_file.",
    .key = "read_text_file", .title = "Read a text file");

static tenon_result read_file(tenon_call *call, const struct files_read_args *args) {
    return files_read(call, args);
}

TENON_TOOL(read_file, (reads, takes(files_read_args)),
    "Deprecated: use read_text_file instead.",
    .title = "Read a file (old name)");

TENON_TOOL(files_read_media, (reads, takes(files_path_args)),
    "Reads an image or an audio file, or any other binary file as an embedded resource, and "
    "returns it in base64 with its MIME type. For text use read_text_file.",
    .key = "read_media_file", .title = "Read an image, audio or binary file");

TENON_TOOL(files_read_many, (reads, takes(files_read_many_args)),
    "Reads several text files in one call, each under its path. A file that cannot be read gives "
    "an error line and does not stop the others.",
    .key = "read_multiple_files", .title = "Read several files");

TENON_TOOL(files_write, (writes, takes(files_write_args)),
    "Creates a file, or replaces all of an existing file's text, as UTF-8. Its directory must "
    "exist. To change part of a file use edit_file, and to add to its end use append_file.",
    .key = "write_file", .title = "Write a file", .idempotent = true);

TENON_TOOL(files_edit, (writes, takes(files_edit_args)),
    "Replaces pieces of text in an existing file and returns a diff. Each oldText must occur "
    "exactly once, unless replaceAll is set; whole lines that differ only in indentation match "
    "too. If any edit fails, the file stays as it was. Line endings and encoding are kept.",
    .key = "edit_file", .title = "Edit a file");

TENON_TOOL(files_create_directory, (writes, takes(files_path_args)),
    "Creates a directory, with any missing parents. Succeeds if it exists already.",
    .key = "create_directory", .title = "Create a directory", .additive = true, .idempotent = true);

TENON_TOOL(files_list, (reads, takes(files_path_args)),
    "Lists the entries of one directory, a line each, marked [DIR] or [FILE]. To see "
    "subdirectories too use directory_tree.",
    .key = "list_directory", .title = "List a directory");

TENON_TOOL(files_list_sizes, (reads, takes(files_sizes_args)),
    "Lists the entries of one directory with the size of each file, and their totals.",
    .key = "list_directory_with_sizes", .title = "List a directory with sizes");

TENON_TOOL(files_tree, (reads, takes(files_tree_args)),
    "Returns everything below a directory as a JSON tree of {name, type, children}. For an "
    "overview of a project set skipIgnored, and a depth of 2 or 3.",
    .key = "directory_tree", .title = "Show a directory tree");

TENON_TOOL(files_move, (writes, takes(files_transfer_args)),
    "Moves or renames a file or directory. Never replaces anything: it fails if the destination "
    "exists.",
    .key = "move_file", .title = "Move or rename");

TENON_TOOL(files_search, (reads, takes(files_search_args)),
    "Finds files and directories by name, and returns their full paths. It matches names only: "
    "grep_files searches contents. The pattern is a glob, so *.c finds only the top level, and "
    "**/*.c finds every level.",
    .key = "search_files", .title = "Find files by name");

TENON_TOOL(files_describe, (reads, takes(files_path_args)),
    "Returns the size, times, type and permissions of a file or directory, without reading it.",
    .key = "get_file_info", .title = "Describe a file");

TENON_TOOL(files_list_allowed, (reads),
    "Lists the directories that the file tools may use, with everything below them. Relative "
    "paths start at the first.",
    .key = "list_allowed_directories", .title = "List the allowed directories");

TENON_TOOL(files_grep, (reads, takes(files_grep_args)),
    "Searches the contents of files for a regular expression or plain text, and returns "
    "PATH:LINE:TEXT for each matching line. Skips binary files, symbolic links, .git and what "
    ".gitignore excludes. To find files by name use search_files.",
    .key = "grep_files", .title = "Search file contents");

TENON_TOOL(files_copy, (writes, takes(files_transfer_args)),
    "Copies one file, text or binary. Never replaces anything: it fails if the destination exists.",
    .key = "copy_file", .title = "Copy a file", .additive = true);

TENON_TOOL(files_append, (writes, takes(files_append_args)),
    "Adds text to the end of a file, and creates the file if it is missing.",
    .key = "append_file", .title = "Append to a file", .additive = true);

TENON_TOOL(files_delete, (writes, takes(files_delete_args)),
    "Deletes a file, a symbolic link or an empty directory for good; there is no trash. A "
    "directory that has entries needs recursive.",
    .key = "delete_file", .title = "Delete a file or directory", .idempotent = true);

TENON_TOOLSET(files, (stateless, needs_folders),
    "Read, write, edit and search files in the allowed folders",
    tool(read_file), tool(files_read), tool(files_read_media), tool(files_read_many),
    tool(files_write), tool(files_edit), tool(files_create_directory), tool(files_list),
    tool(files_list_sizes), tool(files_tree), tool(files_move), tool(files_search),
    tool(files_describe), tool(files_list_allowed), tool(files_grep), tool(files_copy),
    tool(files_append), tool(files_delete));
