#include "replace.h"

#include "answer.h"
#include "indent.h"
#include "io.h"

#include <stdlib.h>

/* A byte of a file can take three in UTF-8, so this leaves room for any file that can be loaded. */
enum { MAX_TEXT = 4 * FILES_MAX_LOADED };

static void put_flags(tenon_buffer *flags, size_t count, bool value) {
    char *end = tenon_buffer_reserve(flags, count);
    if (end) {
        memset(end, value, count);
        flags->size += count;
    }
}

void files_document_read(struct document *document, tenon_string text) {
    tenon_buffer_reserve(&document->text, text.size);
    if (!memchr(text.data, '\r', text.size)) {
        tenon_buffer_append(&document->text, text.data, text.size);
        return;
    }
    tenon_buffer_reserve(&document->had_cr, text.size);
    while (text.size) {
        tenon_string line = files_take_line(&text), bare = files_chomp(line);
        tenon_buffer_append(&document->text, bare.data, bare.size);
        put_flags(&document->had_cr, bare.size, false);
        if (bare.size < line.size) {
            tenon_buffer_putc(&document->text, '\n');
            put_flags(&document->had_cr, 1, line.size - bare.size == 2);
        }
    }
    document->text.failed |= document->had_cr.failed;
}

void files_document_write(const struct document *document, tenon_buffer *out) {
    const char *text = document->text.data, *flags = document->had_cr.data, *flag;
    size_t done = 0, size = document->text.size;
    while (flags && done < size && (flag = memchr(flags + done, true, size - done))) {
        tenon_buffer_append(out, text + done, (size_t)(flag - flags) - done);
        tenon_buffer_puts(out, "\r\n");
        done = (size_t)(flag - flags) + 1;
    }
    tenon_buffer_append(out, text + done, size - done);
}

void files_document_free(struct document *document) {
    tenon_buffer_free(&document->text);
    tenon_buffer_free(&document->had_cr);
    files_sieve_free(&document->sieve);
}

static tenon_string text_of(const struct document *document) {
    return (tenon_string){document->text.data ? document->text.data : "", document->text.size};
}

/* The first `needle` at or after `from`, or SIZE_MAX. */
static size_t find(tenon_string text, size_t from, tenon_string needle) {
    const char *found = memmem(text.data + from, text.size - from, needle.data, needle.size);
    return found ? (size_t)(found - text.data) : SIZE_MAX;
}

/* Knuth, Morris and Pratt: searching anew after each overlapping match would be quadratic.
 * Returns 0 without memory. */
static size_t count_matches(tenon_string text, tenon_string needle) {
    uint32_t *border = calloc(needle.size + 1, sizeof *border);
    if (!border)
        return 0;
    for (uint32_t i = 1, matched = 0; i < needle.size; border[++i] = matched) {
        while (matched && needle.data[i] != needle.data[matched])
            matched = border[matched];
        matched += needle.data[i] == needle.data[matched];
    }
    size_t count = 0;
    for (size_t i = 0, matched = 0; i < text.size; i++) {
        while (matched && (matched == needle.size || text.data[i] != needle.data[matched]))
            matched = border[matched];
        matched += text.data[i] == needle.data[matched];
        count += matched == needle.size;
    }
    free(border);
    return count;
}

/* Whether the match at `first` settles the edit. */
static enum replaced judge(tenon_string text, tenon_string needle, size_t first, bool all,
                           size_t *count) {
    if (first == SIZE_MAX)
        return REPLACE_NO_MATCH;
    if (all || find(text, first + 1, needle) == SIZE_MAX)
        return REPLACED;
    *count = count_matches(text, needle);
    return *count ? REPLACE_SEVERAL : REPLACE_NO_MEMORY;
}

/* What is to stand from the start of the first match to the end of the last. */
struct splice {
    struct document *document;
    struct document middle;
    size_t start, end;
    bool begun, crlf;
    size_t crlf_until; /* `crlf` holds for matches that start before this */
};

static void free_splice(struct splice *splice) {
    files_document_free(&splice->middle);
}

static bool ends_in_crlf(struct splice *splice, size_t at) {
    if (at < splice->crlf_until)
        return splice->crlf;
    tenon_string text = text_of(splice->document);
    const char *newline = memchr(text.data + at, '\n', text.size - at);
    size_t after = newline ? (size_t)(newline - text.data) + 1 : files_line_start(text.data, at);
    splice->crlf_until = newline ? after : SIZE_MAX;
    return splice->crlf = after && splice->document->had_cr.data[after - 1];
}

/* Notes that `text` replaces the `matched` part of the document. False if the result is too large.
 */
static bool add_match(struct splice *splice, tenon_string matched, tenon_string text) {
    const struct document *document = splice->document;
    size_t start = (size_t)(matched.data - document->text.data), end = start + matched.size;
    struct document *middle = &splice->middle;
    if (!splice->begun)
        splice->start = splice->end = start;
    splice->begun = true;

    tenon_buffer_append(&middle->text, text_of(document).data + splice->end, start - splice->end);
    tenon_buffer_append(&middle->text, text.data, text.size);
    if (document->had_cr.data) {
        tenon_buffer_append(&middle->had_cr, document->had_cr.data + splice->end,
                            start - splice->end);
        bool crlf = ends_in_crlf(splice, start);
        for (size_t i = 0; i < text.size; i++)
            tenon_buffer_putc(&middle->had_cr, (char)(crlf && text.data[i] == '\n'));
    }
    splice->end = end;
    return splice->start + middle->text.size + document->text.size - end <= MAX_TEXT;
}

static bool splice_buffer(const struct splice *splice, tenon_buffer *whole,
                          const tenon_buffer *middle) {
    size_t tail = whole->size - splice->end;
    if (middle->failed || !tenon_buffer_reserve(whole, middle->size))
        return false;
    if (middle->size != splice->end - splice->start)
        memmove(whole->data + splice->start + middle->size, whole->data + splice->end, tail);
    if (middle->size)
        memcpy(whole->data + splice->start, middle->data, middle->size);
    whole->size = splice->start + middle->size + tail;
    return true;
}

static enum replaced finish(const struct splice *splice) {
    struct document *document = splice->document;
    bool whole = splice_buffer(splice, &document->text, &splice->middle.text) &&
                 (!document->had_cr.data ||
                  splice_buffer(splice, &document->had_cr, &splice->middle.had_cr));
    if (!whole)
        return REPLACE_NO_MEMORY;
    struct span fresh = {splice->start, splice->start + splice->middle.text.size};
    files_sieve_update(&document->sieve, text_of(document), fresh, splice->end - splice->start);
    return REPLACED;
}

static enum replaced replace_exact(struct document *document, tenon_string text, tenon_string old,
                                   tenon_string fresh, bool all, size_t *count) {
    size_t at = find(text, 0, old);
    enum replaced verdict = judge(text, old, at, all, count);
    if (verdict != REPLACED)
        return verdict;

    SCOPED(free_splice) struct splice splice = {.document = document};
    for (; at != SIZE_MAX; at = all ? find(text, at + old.size, old) : SIZE_MAX)
        if (!add_match(&splice, (tenon_string){text.data + at, old.size}, fresh))
            return REPLACE_TOO_LARGE;
    return finish(&splice);
}

/* A line feed, then each line trimmed and ended: a run of lines becomes a plain substring. */
static tenon_string trim_lines(tenon_string text, tenon_buffer *out) {
    tenon_buffer_reserve(out, text.size + 2);
    tenon_buffer_putc(out, '\n');
    while (text.size) {
        tenon_string line = files_trim(files_take_line(&text));
        tenon_buffer_append(out, line.data, line.size);
        tenon_buffer_putc(out, '\n');
    }
    return tenon_buffer_string(out);
}

static tenon_string take_lines(tenon_string *text, size_t count) {
    const char *start = text->data;
    while (count--)
        files_take_line(text);
    return (tenon_string){start, (size_t)(text->data - start)};
}

static bool ends_line(tenon_string text) {
    return text.size && text.data[text.size - 1] == '\n';
}

static enum replaced replace_tolerant(struct document *document, tenon_string rest,
                                      tenon_string old, tenon_string fresh, bool all,
                                      size_t *count) {
    SCOPED(tenon_buffer_free) tenon_buffer trimmed_text = {0};
    SCOPED(tenon_buffer_free) tenon_buffer trimmed_old = {0};
    tenon_string text = trim_lines(rest, &trimmed_text);
    tenon_string needle = trim_lines(old, &trimmed_old);
    if (trimmed_text.failed || trimmed_old.failed)
        return REPLACE_NO_MEMORY;

    size_t lines = files_count_newlines(needle.data, needle.size) - 1;
    bool all_blank = lines + 1 == needle.size;
    size_t at = all_blank ? SIZE_MAX : find(text, 0, needle);
    enum replaced verdict = judge(text, needle, at, all, count);
    if (verdict != REPLACED)
        return verdict;

    SCOPED(free_splice) struct splice splice = {.document = document};
    SCOPED(tenon_buffer_free) tenon_buffer indented = {0};
    for (size_t passed = 0; at != SIZE_MAX; at = find(text, passed, needle)) {
        take_lines(&rest, files_count_newlines(text.data + passed, at - passed));
        tenon_string matched = take_lines(&rest, lines);
        passed = at + needle.size - 1;

        indented.size = 0;
        files_reindent(old, matched, fresh, &indented);
        if (indented.failed)
            return REPLACE_NO_MEMORY;

        /* A file with no final line break keeps that, though the edit spoke of one. */
        bool old_ends = ends_line(old), match_ends = ends_line(matched);
        matched.size -= match_ends && !old_ends;
        indented.size -= old_ends && !match_ends && ends_line(fresh);

        if (!add_match(&splice, matched, tenon_buffer_string(&indented)))
            return REPLACE_TOO_LARGE;
    }
    return indented.failed ? REPLACE_NO_MEMORY : finish(&splice);
}

enum replaced files_replace(struct document *document, const struct files_change *change,
                            size_t *count) {
    SCOPED(files_document_free) struct document old = {0};
    SCOPED(files_document_free) struct document fresh = {0};
    files_document_read(&old, change->old_text);
    files_document_read(&fresh, change->new_text);
    if (old.text.failed || fresh.text.failed)
        return REPLACE_NO_MEMORY;

    tenon_string text = text_of(document);
    struct span lines = files_sieve_narrow(&document->sieve, text, text_of(&old));
    text = (tenon_string){text.data + lines.start, lines.end - lines.start};
    enum replaced exact =
        replace_exact(document, text, text_of(&old), text_of(&fresh), change->replace_all, count);
    if (exact != REPLACE_NO_MATCH)
        return exact;
    return replace_tolerant(document, text, text_of(&old), text_of(&fresh), change->replace_all,
                            count);
}
