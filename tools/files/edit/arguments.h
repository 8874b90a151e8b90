/* arguments.h - what edit_file takes. */
#ifndef FILES_EDIT_ARGUMENTS_H
#define FILES_EDIT_ARGUMENTS_H

#include "parameters.h"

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

#endif
