/* read_multiple.c - read_multiple_files. */
#include "excerpt.h"

TENON_STRUCT(files_read_many_args,
    required(paths, array_in(cstring, 1, INT64_MAX), "The files"));

static tenon_result files_read_many(tenon_call *call, const struct files_state *state,
                                    const struct files_read_many_args *args) {
    tenon_buffer *text = tenon_call_buffer(call);
    for (size_t i = 0; i < args->paths.count; i++) {
        if (tenon_should_stop(call))
            return tenon_stopped(call);
        const char *path = args->paths.items[i];
        tenon_buffer_printf(text, "%s%s:\n", i ? "\n---\n" : "", path);
        if (text->failed)
            return tenon_no_memory(call);

        struct position next = {0};
        size_t colon_end = text->size - 1;
        if (text->size <= tenon_max_result(call)) {
            tenon_result read =
                files_read_excerpt(call, state, &(struct selection){.path = path}, text, &next);
            if (read.outcome != TENON_OK) {
                text->size = colon_end;
                tenon_buffer_printf(text, " Error - %s", tenon_failure_cause(read));
            } else if (!next.line) {
                tenon_buffer_putc(text, '\n');
            }
        }
        if (next.line || files_fit(call, text)) {
            files_note_cut(call, text,
                           tenon_format(call,
                                        "This stops within file %zu of %zu. Ask for fewer files, "
                                        "or read a long one in parts with read_text_file.",
                                        i + 1, args->paths.count));
            break;
        }
    }
    return tenon_text_of(call, tenon_buffer_string(text));
}

TENON_EXTERN_TOOL(files_read_many, (reads, uses(files_state), takes(files_read_many_args)),
    "Reads several text files or documents, each under its path. A file that cannot be read gives "
    "an error line and does not stop the others.",
    .key = "read_multiple_files", .title = "Read several files");
