/* arguments.h - what grep_files takes. */
#ifndef FILES_GREP_ARGUMENTS_H
#define FILES_GREP_ARGUMENTS_H

#include "parameters.h"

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

#endif
