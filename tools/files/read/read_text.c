/* read_text.c - read_text_file, and its old name. */
#include "excerpt.h"
#include "parameters.h"

TENON_STRUCT(files_read_args,
    required(path, cstring, "The file" FILES_PATH),
    optional(head, number_in(0, INFINITY), "Return only the first N lines"),
    optional(tail, number_in(0, INFINITY), "Return only the last N lines"),
    optional(offset, number_in(0, INFINITY), "The first line to return, counted from 1"),
    optional(limit, number_in(0, INFINITY), "How many lines to return, from offset"),
    optional(encoding, cstring, FILES_ENCODING));

static tenon_result whole_number(tenon_call *call, const char *name, double sent, uint64_t *count) {
    const double beyond_any_file = 0x1p62;
    *count = (uint64_t)(sent < beyond_any_file ? sent : beyond_any_file);
    if (sent < beyond_any_file && (double)*count != sent)
        return tenon_refuse(call, "%s counts lines, so it must be a whole number.", name);
    return tenon_done();
}

static tenon_result files_read(tenon_call *call, const struct files_read_args *args) {
    struct lines lines;
    TENON_STEP(whole_number(call, "head", args->head, &lines.head));
    TENON_STEP(whole_number(call, "tail", args->tail, &lines.tail));
    TENON_STEP(whole_number(call, "offset", args->offset, &lines.offset));
    TENON_STEP(whole_number(call, "limit", args->limit, &lines.limit));
    if ((lines.head != 0) + (lines.tail != 0) + (lines.offset || lines.limit) > 1)
        return tenon_refuse(call, "Give only one of head, tail, and a range (offset and limit).");

    tenon_buffer *text = tenon_call_buffer(call);
    uint64_t next = 0;
    TENON_STEP(files_read_lines(call, args->path, args->encoding, lines, text, &next));
    if (next && text->size && text->data[text->size - 1] == '\n')
        files_note_cut(call, text,
                       tenon_format(call, "To go on, read with offset=%ju and no head or tail.",
                                    (uintmax_t)next));
    else if (next)
        files_note_cut(call, text,
                       tenon_format(call,
                                    "Line %ju alone is longer; grep_files shows the part of it "
                                    "around a match. Any further lines start at offset=%ju.",
                                    (uintmax_t)next, (uintmax_t)next + 1));
    return tenon_text_of(call, tenon_buffer_string(text));
}

TENON_EXTERN_TOOL(files_read, (reads, takes(files_read_args)),
    "Reads a text file and returns its text as it is, without line numbers. For part of a large "
    "file give head, or tail, or offset and limit. A long result is cut, and its last line then "
    "gives the offset to go on from. For images and other binary files use read_media_file.",
    .key = "read_text_file", .title = "Read a text file");

static tenon_result files_read_old(tenon_call *call, const struct files_read_args *args) {
    return files_read(call, args);
}

TENON_EXTERN_TOOL(files_read_old, (reads, takes(files_read_args)),
    "Deprecated: use read_text_file instead.",
    .key = "read_file", .title = "Read a file (old name)");
