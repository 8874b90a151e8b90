/* read_text.c - read_text_file, and its old name. */
#include "excerpt.h"
#include "parameters.h"

TENON_STRUCT(files_read_args,
    required(path, cstring, "The file" FILES_PATH),
    optional(head, number_in(0, INFINITY), "Return only the first N lines"),
    optional(tail, number_in(0, INFINITY), "Return only the last N lines"),
    optional(offset, number_in(0, INFINITY), "The first line to return, counted from 1"),
    optional(limit, number_in(0, INFINITY), "How many lines to return, from offset"),
    optional(column, number_in(0, INFINITY), "The character of the first line to start at, from 1"),
    optional(encoding, cstring, FILES_ENCODING, .blank_is_absent = true));

static tenon_result whole_number(tenon_call *call, const char *name, double sent, uint64_t *count) {
    const double beyond_any_file = 0x1p62;
    *count = (uint64_t)(sent < beyond_any_file ? sent : beyond_any_file);
    if (sent < beyond_any_file && (double)*count != sent)
        return tenon_refuse(call, "%s must be a whole number.", name);
    return tenon_done();
}

static tenon_result files_read(tenon_call *call, const struct files_state *state,
                               const struct files_read_args *args) {
    struct selection wanted = {.path = args->path, .encoding = args->encoding};
    TENON_STEP(whole_number(call, "head", args->head, &wanted.head));
    TENON_STEP(whole_number(call, "tail", args->tail, &wanted.tail));
    TENON_STEP(whole_number(call, "offset", args->offset, &wanted.offset));
    TENON_STEP(whole_number(call, "limit", args->limit, &wanted.limit));
    TENON_STEP(whole_number(call, "column", args->column, &wanted.column));
    if ((wanted.head != 0) + (wanted.tail != 0) + (wanted.offset || wanted.limit) > 1)
        return tenon_refuse(call, "Give only one of head, tail, and a range (offset and limit).");

    tenon_buffer *text = tenon_call_buffer(call);
    struct position next = {0};
    TENON_STEP(files_read_excerpt(call, state, &wanted, text, &next));
    if (next.column > 1)
        files_note_cut(call, text,
                       tenon_format(call,
                                    "This stops within a line. To go on, read with offset=%ju, "
                                    "column=%ju and no head or tail.",
                                    (uintmax_t)next.line, (uintmax_t)next.column));
    else if (next.line)
        files_note_cut(call, text,
                       tenon_format(call, "To go on, read with offset=%ju and no %shead or tail.",
                                    (uintmax_t)next.line, wanted.column > 1 ? "column, " : ""));
    return tenon_text_of(call, tenon_buffer_string(text));
}

TENON_EXTERN_TOOL(files_read, (reads, uses(files_state), takes(files_read_args)),
    "Reads a text file as it is, or the text of a PDF, docx, xlsx or pptx, without line numbers. "
    "For part of a large file give head, or tail, or offset and limit. A long result is cut, and "
    "its last line then says where to go on from. For images use read_media_file.",
    .key = "read_text_file", .title = "Read a text file");

static tenon_result files_read_old(tenon_call *call, const struct files_state *state,
                                   const struct files_read_args *args) {
    return files_read(call, state, args);
}

TENON_EXTERN_TOOL(files_read_old, (reads, uses(files_state), takes(files_read_args)),
    "Deprecated: use read_text_file instead.",
    .key = "read_file", .title = "Read a file (old name)");
