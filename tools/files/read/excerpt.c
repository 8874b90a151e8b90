#include "excerpt.h"

#include "lines.h"
#include "seen.h"
#include "source.h"

static int read_chunk(struct source *source, int64_t at, size_t size) {
    source->chunk.size = 0;
    return files_source_read(source, at, size, &source->chunk);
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

static tenon_result find_line(struct source *source, uint64_t number, int64_t *at) {
    const tenon_buffer *chunk = &source->chunk;
    uint64_t ahead = number - 1;
    bool unended = false;
    for (*at = source->start;;) {
        TENON_STEP(
            files_check(source->target, "read", read_chunk(source, *at, ahead ? FILES_CHUNK : 1)));
        if (!chunk->size)
            break;
        if (!ahead)
            return tenon_done();
        size_t passed = pass_lines((tenon_string){chunk->data, chunk->size}, &ahead);
        unended = chunk->data[passed - 1] != '\n';
        *at += (int64_t)passed;
    }
    uintmax_t count = number - 1 - ahead + unended;
    return files_refuse(source->target, "has %ju line%s, so offset %ju is past its end.", count,
                        count == 1 ? "" : "s", (uintmax_t)number);
}

static int find_tail(struct source *source, uint64_t count, int64_t *at) {
    const tenon_buffer *chunk = &source->chunk;

    /* The last byte belongs to the last line, whether or not it is a line feed. */
    int64_t step = FILES_FIRST_READ;
    for (int64_t end = source->size - 1; end > source->start; end = *at, step = FILES_CHUNK) {
        *at = end - source->start > step ? end - step : source->start;
        int error = read_chunk(source, *at, (size_t)(end - *at));
        if (error)
            return error;
        size_t found = files_count_newlines(chunk->data, chunk->size);
        if (found >= count) {
            uint64_t surplus = found - count + 1;
            *at += (int64_t)pass_lines((tenon_string){chunk->data, chunk->size}, &surplus);
            return 0;
        }
        count -= found;
    }
    *at = source->start;
    return 0;
}

static size_t count_characters(tenon_string text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += !tenon_utf8_is_continuation(text.data[i]);
    return count;
}

/* Moves `*at` from the start of a line to one of its characters, which may be its ending. */
static tenon_result find_column(struct source *source, uint64_t column, int64_t *at) {
    const tenon_buffer *chunk = &source->chunk;
    uint64_t passed = 0;
    for (bool after_cr = false;; after_cr = chunk->data[chunk->size - 1] == '\r') {
        TENON_STEP(files_check(source->target, "read", read_chunk(source, *at, FILES_CHUNK)));
        tenon_string rest = {chunk->data, chunk->size};
        tenon_string line = rest.size ? files_take_line(&rest) : rest;
        size_t count = count_characters(line);
        if (passed + count >= column) {
            for (size_t i = 0;; i++, ++*at)
                if (!tenon_utf8_is_continuation(line.data[i]) && ++passed == column)
                    return tenon_done();
        }
        passed += count;
        *at += (int64_t)line.size;
        size_t ending = line.size - files_chomp(line).size;
        if (ending || !line.size) {
            passed -= ending + (after_cr && line.size == 1);
            break;
        }
    }
    return files_refuse(source->target,
                        "has %ju character%s in that line, so column %ju is past its end.",
                        (uintmax_t)passed, passed == 1 ? "" : "s", (uintmax_t)column);
}

static int number_of_line_at(struct source *source, int64_t end, uint64_t *number) {
    *number = 1;
    for (int64_t at = 0; at < end; at += FILES_CHUNK) {
        int error = read_chunk(source, at, end - at < FILES_CHUNK ? end - at : FILES_CHUNK);
        if (error)
            return error;
        *number += files_count_newlines(source->chunk.data, source->chunk.size);
    }
    return 0;
}

/* By enough to see a whole character there, or a line's ending. */
static size_t past_cap(const tenon_call *call) {
    size_t cap = tenon_max_result(call);
    return cap + (cap < SIZE_MAX - 4) * 4;
}

/* Appends `count` lines from `at`, or all for 0, but stops a little past the cap. */
static int take_lines(const struct source *source, int64_t at, uint64_t count, tenon_buffer *out) {
    size_t enough = past_cap(source->target->call);
    size_t step = count || source->size < at ? FILES_FIRST_READ - (size_t)source->start
                                             : (size_t)(source->size - at) + 1;
    for (; out->size < enough; step = FILES_CHUNK) {
        size_t before = out->size, asked = step < enough - before ? step : enough - before;
        int error = files_source_read(source, at, asked, out);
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
        at += (int64_t)got;
    }
    return 0;
}

static tenon_result find_start(struct source *source, const struct selection *selection,
                               int64_t *at) {
    *at = source->start;
    if (selection->offset)
        TENON_STEP(find_line(source, selection->offset, at));
    if (selection->tail)
        TENON_STEP(files_check(source->target, "read", find_tail(source, selection->tail, at)));
    return selection->column > 1 ? find_column(source, selection->column, at) : tenon_done();
}

/* Where `text`, which was read from `at`, ends. */
static int find_next(struct source *source, const struct selection *selection, int64_t at,
                     tenon_string text, struct position *next) {
    *next = (struct position){selection->offset ? selection->offset : 1, 1};
    int error = selection->tail ? number_of_line_at(source, at, &next->line) : 0;
    size_t lines = files_count_newlines(text.data, text.size);
    next->line += lines;
    if (!lines)
        next->column = (selection->column ? selection->column : 1) + count_characters(text);
    return error;
}

static void record(struct seen *seen, const struct source *source, const char *encoding,
                   struct span span, tenon_string text, bool cut) {
    struct showing showing = {.span = {span.start > source->start ? span.start : 0, span.end},
                              .text_size = source->size,
                              .bytes = source->bytes,
                              .converted = source->encoding.name,
                              .encoding = encoding,
                              .cut = {text.data, cut ? text.size : 0}};
    if (!source->whole && !span.start && (int64_t)text.size == source->size)
        showing.bytes = text;
    files_seen_read(seen, source->target, &showing);
}

tenon_result files_read_excerpt(tenon_call *call, const struct files_state *state,
                                const struct selection *selection, tenon_buffer *out,
                                struct position *next) {
    TARGET(target, call, selection->path);
    TENON_STEP(files_find_to_read(&target));
    SCOPED(files_source_close)
    struct source source = {.target = &target, .journal_path = state->journal_path};
    if (!selection->tail) {
        source.skipped = selection->offset - (selection->offset > 0);
        source.lines_wanted = selection->head + selection->limit;
        source.bytes_wanted = selection->column > 1 ? 0 : past_cap(call);
    }
    TENON_STEP(files_source_open(&source, selection->encoding));
    int64_t at;
    TENON_STEP(find_start(&source, selection, &at));

    size_t before = out->size;
    uint64_t count = selection->head + selection->tail + selection->limit;
    TENON_STEP(files_check(&target, "read", take_lines(&source, at, count, out)));
    size_t taken = out->size - before;
    if (selection->head)
        out->size = files_chomp((tenon_string){out->data, out->size}).size;

    bool cut = files_fit(call, out);
    tenon_string text = tenon_string_of("");
    if (out->size > before)
        text = (tenon_string){out->data + before, out->size - before};
    if (!source.encoding.name)
        TENON_STEP(files_check_utf8(&target, &source.encoding, text, (uintmax_t)at));

    *next = (struct position){0};
    if (cut)
        TENON_STEP(files_check(&target, "read", find_next(&source, selection, at, text, next)));
    if (source.cr_lines && text.size)
        files_lf_to_cr(out->data + before, text.size);
    if ((text.size || !cut) && !source.is_document)
        record(state->seen, &source, selection->encoding,
               (struct span){at, at + (int64_t)(cut ? text.size : taken)}, text, cut);
    return tenon_done();
}
