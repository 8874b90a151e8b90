/* read.c - a file's text, or some of its lines, in memory bounded by the cap. */
#include "encoding.h"
#include "io.h"
#include "parameters.h"

#include <errno.h>

TENON_STRUCT(files_read_args,
    required(path, cstring, "The file" FILES_PATH),
    optional(head, number_in(0, INFINITY), "Return only the first N lines"),
    optional(tail, number_in(0, INFINITY), "Return only the last N lines"),
    optional(offset, number_in(0, INFINITY), "The first line to return, counted from 1"),
    optional(limit, number_in(0, INFINITY), "How many lines to return, from offset"),
    optional(encoding, cstring, FILES_ENCODING));

TENON_STRUCT(files_read_many_args,
    required(paths, array_in(cstring, 1, INT64_MAX), "The files"));

/* Which lines to read. 0 is absent. */
struct lines {
    uint64_t head, tail, offset, limit;
};

/* UTF-8 that can be read at any position: a file, or the part of it that is held in memory. */
struct source {
    const struct target *target;
    struct encoding encoding;
    tenon_string held; /* the first bytes */
    bool whole;        /* they are all there is */
    off_t start;       /* past a byte order mark */
    tenon_buffer first, chunk;
};

static void close_source(struct source *source) {
    tenon_buffer_free(&source->first);
    tenon_buffer_free(&source->chunk);
}

enum { FIRST_READ = 16 << 10 };

static tenon_result open_source(struct source *source, const char *encoding) {
    const struct target *target = source->target;
    tenon_buffer *first = &source->first;
    off_t size = target->place.status.st_size;
    size_t asked = size < FIRST_READ ? (size_t)size + 1 : FIRST_READ;
    TENON_STEP(files_check(target, "read", files_read_at(target->file, 0, asked, first)));
    source->held = (tenon_string){first->data, first->size};
    source->whole = first->size < asked;

    /* More than its size said: it is of a kind, as in /proc, that has no end to read from. */
    if (!source->whole && size < FIRST_READ) {
        TENON_STEP(files_load_whole(target, &source->held));
        source->whole = true;
    }
    TENON_STEP(files_choose_encoding(target->call, encoding, source->held, &source->encoding));
    if (source->encoding.name) {
        if (!source->whole)
            TENON_STEP(files_load_whole(target, &source->held));
        source->whole = true;
        TENON_STEP(files_decode(target, &source->encoding, source->held, &source->held));
    }
    source->start = (off_t)files_mark_size(source->held);
    return tenon_done();
}

/* Appends up to `size` bytes from `at`. Fewer means that the text has ended. */
static int fetch(const struct source *source, off_t at, size_t size, tenon_buffer *out) {
    if (tenon_should_stop(source->target->call))
        return ECANCELED;
    size_t held = (uintmax_t)at < source->held.size ? source->held.size - (size_t)at : 0;
    if (!source->whole && held < size)
        return files_read_at(source->target->file, at, size, out);
    if (held)
        tenon_buffer_append(out, source->held.data + at, held < size ? held : size);
    return out->failed ? ENOMEM : 0;
}

static int fetch_chunk(struct source *source, off_t at, size_t size) {
    source->chunk.size = 0;
    return fetch(source, at, size, &source->chunk);
}

/* Takes up to `*wanted` whole lines off the count, and returns how much of `text` was passed. */
static size_t pass_lines(tenon_string text, uint64_t *wanted) {
    size_t count = files_count_newlines(text.data, text.size);
    if (count < *wanted) {
        *wanted -= count;
        return text.size;
    }
    tenon_string rest = text;
    for (; *wanted; --*wanted)
        files_take_line(&rest);
    return text.size - rest.size;
}

static tenon_result find_line(struct source *source, uint64_t number, off_t *at) {
    const tenon_buffer *chunk = &source->chunk;
    uint64_t ahead = number - 1;
    bool unended = false;
    for (*at = source->start;;) {
        TENON_STEP(
            files_check(source->target, "read", fetch_chunk(source, *at, ahead ? FILES_CHUNK : 1)));
        if (!chunk->size)
            break;
        if (!ahead)
            return tenon_done();
        size_t passed = pass_lines((tenon_string){chunk->data, chunk->size}, &ahead);
        unended = chunk->data[passed - 1] != '\n';
        *at += (off_t)passed;
    }
    uintmax_t count = number - 1 - ahead + unended;
    return files_refuse(source->target, "has %ju line%s, so offset %ju is past its end.", count,
                        count == 1 ? "" : "s", (uintmax_t)number);
}

static int find_tail(struct source *source, uint64_t count, off_t *at) {
    const tenon_buffer *chunk = &source->chunk;
    off_t size = source->whole ? (off_t)source->held.size : source->target->place.status.st_size;

    /* The last byte belongs to the last line, whether or not it is a line feed. */
    off_t step = FIRST_READ;
    for (off_t end = size - 1; end > source->start; end = *at, step = FILES_CHUNK) {
        *at = end - source->start > step ? end - step : source->start;
        int error = fetch_chunk(source, *at, (size_t)(end - *at));
        if (error)
            return error;
        size_t found = files_count_newlines(chunk->data, chunk->size);
        if (found >= count) {
            uint64_t surplus = found - count + 1;
            *at += (off_t)pass_lines((tenon_string){chunk->data, chunk->size}, &surplus);
            return 0;
        }
        count -= found;
    }
    *at = source->start;
    return 0;
}

static int number_of_line_at(struct source *source, off_t end, uint64_t *number) {
    *number = 1;
    for (off_t at = 0; at < end; at += FILES_CHUNK) {
        int error = fetch_chunk(source, at, end - at < FILES_CHUNK ? end - at : FILES_CHUNK);
        if (error)
            return error;
        *number += files_count_newlines(source->chunk.data, source->chunk.size);
    }
    return 0;
}

/* Appends `count` lines from `at`, or all for 0, but stops a little past the cap: by enough to
 * see a whole character there, or a line's ending. */
static int take_lines(const struct source *source, off_t at, uint64_t count, tenon_buffer *out) {
    size_t cap = tenon_max_result(source->target->call), enough = cap + (cap < SIZE_MAX - 4) * 4;
    off_t left = source->whole ? (off_t)source->held.size : source->target->place.status.st_size;
    size_t step = count || left < at ? FIRST_READ - (size_t)source->start : (size_t)(left - at) + 1;
    for (; out->size < enough; step = FILES_CHUNK) {
        size_t before = out->size, asked = step < enough - before ? step : enough - before;
        int error = fetch(source, at, asked, out);
        size_t got = out->size - before;
        if (error || !got)
            return error;
        if (count) {
            out->size = before + pass_lines((tenon_string){out->data + before, got}, &count);
            if (!count)
                break;
        }
        if (got < asked)
            break;
        at += (off_t)got;
    }
    return 0;
}

/* Appends the chosen lines, as far as the cap allows. `*next` becomes the first line that is left
 * out for its sake, or 0. */
static tenon_result read_lines(tenon_call *call, const char *path, const char *encoding,
                               struct lines lines, tenon_buffer *out, uint64_t *next) {
    TARGET(target, call, path);
    TENON_STEP(files_find_to_read(&target));
    SCOPED(close_source) struct source source = {.target = &target};
    TENON_STEP(open_source(&source, encoding));

    off_t at = source.start;
    if (lines.offset)
        TENON_STEP(find_line(&source, lines.offset, &at));
    if (lines.tail)
        TENON_STEP(files_check(&target, "read", find_tail(&source, lines.tail, &at)));

    size_t before = out->size;
    uint64_t count = lines.head + lines.tail + lines.limit;
    TENON_STEP(files_check(&target, "read", take_lines(&source, at, count, out)));
    if (lines.head)
        out->size = files_chomp((tenon_string){out->data, out->size}).size;

    bool cut = files_fit(call, out);
    tenon_string text = tenon_string_of("");
    if (out->size > before)
        text = (tenon_string){out->data + before, out->size - before};
    if (!source.encoding.name)
        TENON_STEP(files_check_utf8(&target, &source.encoding, text, (uintmax_t)at));

    *next = 0;
    if (cut) {
        *next = lines.offset ? lines.offset : 1;
        if (lines.tail)
            TENON_STEP(files_check(&target, "read", number_of_line_at(&source, at, next)));
        *next += files_count_newlines(text.data, text.size);
    }
    return tenon_done();
}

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
    TENON_STEP(read_lines(call, args->path, args->encoding, lines, text, &next));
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

/* A failure's message, less the words that every failure starts with. */
static const char *cause_of(tenon_result failure) {
    static const char lead[] = "failed with error: ";
    const char *message = failure.blocks[0].data.data, *found = strstr(message, lead);
    return found ? found + strlen(lead) : message;
}

static tenon_result files_read_many(tenon_call *call, const struct files_read_many_args *args) {
    tenon_buffer *text = tenon_call_buffer(call);
    for (size_t i = 0; i < args->paths.count; i++) {
        if (tenon_should_stop(call))
            return tenon_stopped(call);
        const char *path = args->paths.items[i];
        tenon_buffer_printf(text, "%s%s:\n", i ? "\n---\n" : "", path);
        if (text->failed)
            return tenon_no_memory(call);

        uint64_t next = 0;
        size_t colon_end = text->size - 1;
        if (text->size <= tenon_max_result(call)) {
            tenon_result read = read_lines(call, path, NULL, (struct lines){0}, text, &next);
            if (read.outcome != TENON_OK) {
                text->size = colon_end;
                tenon_buffer_printf(text, " Error - %s", cause_of(read));
            } else if (!next) {
                tenon_buffer_putc(text, '\n');
            }
        }
        if (next || files_fit(call, text)) {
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

TENON_EXTERN_TOOL(files_read_many, (reads, takes(files_read_many_args)),
    "Reads several text files in one call, each under its path. A file that cannot be read gives "
    "an error line and does not stop the others.",
    .key = "read_multiple_files", .title = "Read several files");
