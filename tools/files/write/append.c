/* append.c - append_file. */
#include "change.h"
#include "encoding.h"
#include "parameters.h"

TENON_STRUCT(files_append_args,
    required(path, cstring, "The file"),
    required(content, string, "The text to add, exactly; no line break is put before or after it"),
    optional(encoding, cstring, FILES_ENCODING));

static tenon_result plan_append(const struct target *target, void *context,
                                struct rewrite *rewrite) {
    const struct files_append_args *args = context;
    tenon_call *call = target->call;
    tenon_buffer *start = tenon_call_buffer(call), *marked = tenon_call_buffer(call);
    if (target->file != TENON_NO_FILE)
        TENON_STEP(files_check(target, "read", tenon_file_read(target->file, 0, 4, start)));
    struct encoding encoding;
    TENON_STEP(files_choose_encoding(call, args->encoding, tenon_buffer_string(start), &encoding));

    tenon_string text = args->content;
    if (encoding.needs_mark && !target->place.info.size && !files_mark_size(text)) {
        tenon_buffer_puts(marked, FILES_BOM);
        tenon_buffer_append(marked, text.data, text.size);
        text = tenon_buffer_string(marked);
    }
    if (marked->failed || start->failed)
        return tenon_no_memory(call);
    rewrite->kind = REWRITE_APPEND;
    TENON_STEP(files_encode(target, &encoding, text, &rewrite->bytes));
    return files_success(call, "Successfully appended to %s", args->path);
}

static tenon_result files_append(tenon_call *call, struct files_state *state,
                                 const struct files_append_args *args) {
    TARGET(target, call, args->path);
    return files_rewrite(state, "append_file", &target, TENON_FIND_NEW, plan_append, (void *)args);
}

TENON_EXTERN_TOOL(files_append, (writes, uses(files_state), takes(files_append_args)),
    "Adds text to the end of a file, and creates the file if it is missing.",
    .key = "append_file", .title = "Append to a file", .additive = true);
