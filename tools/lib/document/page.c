/* page.c - the layout keeps a table's rows together, but also sets columns of prose side by side.
 * Those are told from a table by their long runs of words, whose sentences go on from line to line,
 * and are given one after the other.
 */
#include "page.h"

#include <stdlib.h>

enum {
    MAX_WIDTH = 512,
    PROSE_WORDS = 4, /* in a run that counts as prose */
    PROSE_LINES = 5, /* with such runs on both sides of a gutter */
    DRIFT = 3,       /* how far the layout may misplace the start of a column */
    MAX_SPLITS = 3,
};

static size_t skip_spaces(tenon_string line, size_t at) {
    while (at < line.size && line.data[at] == ' ')
        at++;
    return at;
}

static bool is_blank(tenon_string line) {
    return skip_spaces(line, 0) == line.size;
}

static bool is_lower(char byte) {
    return byte >= 'a' && byte <= 'z';
}

/* Words with single spaces between them. Columns count characters. */
struct run {
    size_t start, end, start_column, end_column, words;
};

static bool next_run(tenon_string line, struct run *run) {
    size_t at = skip_spaces(line, run->end), column = run->end_column + at - run->end;
    *run = (struct run){.start = at, .start_column = column, .words = 1};
    for (; at < line.size; at++) {
        if (line.data[at] == ' ' && (at + 1 == line.size || line.data[at + 1] == ' '))
            break;
        run->words += line.data[at] == ' ';
        column += !tenon_utf8_is_continuation(line.data[at]);
    }
    run->end = at;
    run->end_column = column;
    return run->start < line.size;
}

/* The column at which prose most often starts beside other prose, or 0. */
static size_t find_gutter(const tenon_string *lines, size_t count) {
    unsigned votes[MAX_WIDTH] = {0};
    for (size_t i = 0; i < count; i++)
        for (struct run run = {0}, before = run; next_run(lines[i], &run); before = run)
            if (before.words >= PROSE_WORDS && run.words >= PROSE_WORDS &&
                run.start_column < MAX_WIDTH)
                votes[run.start_column]++;
    size_t best = 0;
    unsigned most = PROSE_LINES - 1;
    for (size_t column = DRIFT + 1; column < MAX_WIDTH - DRIFT; column++) {
        unsigned near = 0;
        for (size_t each = column; each <= column + DRIFT; each++)
            near += votes[each];
        if (votes[column] && near > most) {
            most = near;
            best = column;
        }
    }
    return best;
}

/* As a table's number or name is. */
static bool has_lone_word(tenon_string line) {
    for (struct run run = {0}; next_run(line, &run);)
        if (run.words == 1)
            return true;
    return false;
}

struct halves {
    tenon_string left, right;
    bool is_prose, goes_on;
};

/* False if the line runs across the gutter. */
static bool split_line(tenon_string line, size_t gutter, struct halves *halves) {
    struct run run = {0}, before = run;
    while (next_run(line, &run) && run.start_column + DRIFT < gutter)
        before = run;
    size_t indent = run.start_column > gutter ? run.start_column - gutter : 0;
    size_t cut = run.start - (indent < run.start - before.end ? indent : run.start - before.end);
    *halves = (struct halves){.left = {line.data, before.end},
                              .right = {line.data + cut, line.size - cut},
                              .is_prose = before.words >= PROSE_WORDS && run.words >= PROSE_WORDS};
    halves->goes_on = halves->is_prose && is_lower(line.data[before.start]) &&
                      is_lower(line.data[run.start]) && !has_lone_word(line);
    return before.end_column <= gutter + DRIFT;
}

/* Joins a word that a hyphen split, by taking its end from the next line. */
static void mend_word(tenon_buffer *out, tenon_string *next) {
    size_t start = skip_spaces(*next, 0), end = start;
    if (out->size < 2 || out->data[out->size - 1] != '-' ||
        !tenon_ascii_is_letter(out->data[out->size - 2]) || start == next->size ||
        !is_lower(next->data[start]))
        return;
    while (end < next->size && next->data[end] != ' ')
        end++;
    out->size--;
    tenon_buffer_append(out, next->data + start, end - start);
    end = skip_spaces(*next, end);
    *next = (tenon_string){next->data + end, next->size - end};
}

static bool is_one_run(tenon_string line) {
    struct run run = {0};
    return next_run(line, &run) && !next_run(line, &run);
}

static void put_blank_line(tenon_buffer *out) {
    if (out->size >= 2 && out->data[out->size - 2] != '\n')
        tenon_buffer_putc(out, '\n');
}

static void put_plainly(tenon_buffer *out, const tenon_string *lines, size_t count) {
    size_t margin = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if (!is_blank(lines[i]) && skip_spaces(lines[i], 0) < margin)
            margin = skip_spaces(lines[i], 0);
    for (size_t i = 0; i < count; i++) {
        if (is_blank(lines[i])) {
            put_blank_line(out);
            continue;
        }
        tenon_string line = {lines[i].data + margin, lines[i].size - margin};
        while (line.data[line.size - 1] == ' ')
            line.size--;
        if (i && out->size >= 2 && out->data[out->size - 2] == '-' && is_one_run(lines[i - 1]) &&
            is_one_run(line)) {
            out->size--;
            mend_word(out, &line);
            tenon_buffer_putc(out, '\n');
        }
        tenon_buffer_append(out, line.data, line.size);
        if (line.size)
            tenon_buffer_putc(out, '\n');
    }
}

static void put_lines(tenon_buffer *out, tenon_string *lines, size_t count, int splits);

static void put_columns(tenon_buffer *out, tenon_string *lines, size_t count, size_t gutter,
                        int splits) {
    tenon_string *rights = malloc(count * sizeof *rights);
    if (!rights) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        struct halves halves;
        split_line(lines[i], gutter, &halves);
        lines[i] = halves.left;
        rights[i] = halves.right;
    }
    put_lines(out, lines, count, splits + 1);
    put_blank_line(out);
    put_lines(out, rights, count, splits + 1);
    put_blank_line(out);
    free(rights);
}

static void put_lines(tenon_buffer *out, tenon_string *lines, size_t count, int splits) {
    size_t gutter = splits < MAX_SPLITS ? find_gutter(lines, count) : 0, done = 0;
    for (size_t start = 0, end; gutter && start < count; start = end + 1) {
        size_t prose = 0, going_on = 0;
        struct halves halves;
        for (end = start; end < count && split_line(lines[end], gutter, &halves); end++) {
            prose += halves.is_prose;
            going_on += halves.goes_on;
        }
        if (prose < PROSE_LINES || 4 * going_on < prose)
            continue;
        put_plainly(out, lines + done, start - done);
        put_columns(out, lines + start, end - start, gutter, splits);
        done = end;
    }
    put_plainly(out, lines + done, count - done);
}

/* A font may map its glyphs to anything. */
static void clean(tenon_buffer *drawn) {
    for (size_t at = 0; at < drawn->size; at++) {
        at += tenon_utf8_prefix((tenon_string){drawn->data + at, drawn->size - at});
        if (at < drawn->size)
            drawn->data[at] = '?';
    }
    for (size_t at = 0; at < drawn->size; at++)
        if ((uint8_t)drawn->data[at] < ' ' && drawn->data[at] != '\n')
            drawn->data[at] = ' ';
}

bool document_put_page(tenon_buffer *out, tenon_buffer *drawn) {
    clean(drawn);
    tenon_buffer lines = {0};
    for (const char *at = tenon_buffer_string(drawn).data; *at;) {
        tenon_string line = {at, strcspn(at, "\n")};
        tenon_buffer_append(&lines, &line, sizeof line);
        at += line.size + (at[line.size] == '\n');
    }
    size_t before = out->size;
    out->failed |= lines.failed || drawn->failed;
    if (lines.size && !out->failed)
        put_lines(out, (tenon_string *)(void *)lines.data, lines.size / sizeof(tenon_string), 0);
    if (out->size > before + 1 && out->data[out->size - 2] == '\n')
        out->size--;
    tenon_buffer_free(&lines);
    return out->size > before;
}
