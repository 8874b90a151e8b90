/* list_allowed.c - the allowed folders. */
#include "answer.h"

static tenon_result files_list_allowed(tenon_call *call) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_puts(text, "Allowed directories:\n");
    tenon_folders_list(tenon_call_folders(call), "\n", text);
    return files_answer(call, text, "Ask the user to raise --max-result.");
}

TENON_EXTERN_TOOL(files_list_allowed, (reads),
    "Lists the directories that the file tools may use, with everything below them. Relative "
    "paths start at the first.",
    .key = "list_allowed_directories", .title = "List the allowed directories");
