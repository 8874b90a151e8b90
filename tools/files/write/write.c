/* write.c - write_file. */
#include "change.h"
#include "encoding.h"
#include "parameters.h"

TENON_STRUCT(files_write_args,
    required(path, cstring, "The file" FILES_PATH),
    required(content, string, "The whole new text of the file"));

static tenon_result plan_write(const struct target *target, void *context,
                               struct rewrite *rewrite) {
    const struct files_write_args *args = context;
    *rewrite = (struct rewrite){.kind = REWRITE_REPLACE, .bytes = args->content};
    return files_success(target->call, "Successfully wrote to %s", args->path);
}

static tenon_result files_write(tenon_call *call, struct files_state *state,
                                const struct files_write_args *args) {
    TARGET(target, call, args->path);
    return files_rewrite(state, "write_file", &target, TENON_FIND_NEW, plan_write, (void *)args);
}

TENON_EXTERN_TOOL(files_write, (writes, uses(files_state), takes(files_write_args)),
    "Creates a file, or replaces all of an existing file's text, as UTF-8. Its directory must "
    "exist. To change part of a file use edit_file, and to add to its end use append_file.",
    .key = "write_file", .title = "Write a file", .idempotent = true);
