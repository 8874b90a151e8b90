/* edit.c - an edit against a naive search, with and without the index, and its diff by applying it.
 * A case is oldText, newText and the file, with a bar between; "*" in front means replaceAll. */
#include <stdlib.h>

#include "diff.h"
#include "edit/index.h"
#include "edit/nearest.h"
#include "edit/replace.h"
#include "fuzz.h"

static tenon_string from(tenon_string text, size_t start) {
    return (tenon_string){text.data + start, text.size - start};
}

static bool starts_with(tenon_string text, tenon_string start) {
    return text.size >= start.size && !memcmp(text.data, start.data, start.size);
}

/* With its line feed. */
static tenon_string take_line(tenon_string *text) {
    const char *feed = memchr(text->data, '\n', text->size);
    tenon_string line = {text->data, feed ? (size_t)(feed + 1 - text->data) : text->size};
    *text = from(*text, line.size);
    return line;
}

struct range {
    long skipped, count;
};

static struct range read_range(const char **at, const char *before) {
    REQUIRE(!strncmp(*at, before, strlen(before)));
    char *end;
    long start = strtol(*at + strlen(before), &end, 10);
    REQUIRE(*end == ',');
    long count = strtol(end + 1, &end, 10);
    *at = end;
    return (struct range){start - (count > 0), count};
}

struct patching {
    tenon_string diff, old;
    tenon_buffer *out;
    long lines_read, lines_written;
};

static void apply_hunk(struct patching *state) {
    const char *header = take_line(&state->diff).data;
    struct range old = read_range(&header, "@@ -"), fresh = read_range(&header, " +");
    for (; state->lines_read < old.skipped; state->lines_read++, state->lines_written++) {
        tenon_string line = take_line(&state->old);
        tenon_buffer_append(state->out, line.data, line.size);
    }
    REQUIRE(state->lines_read == old.skipped && state->lines_written == fresh.skipped);

    while (state->diff.size && state->diff.data[0] != '@') {
        char sign = state->diff.data[0];
        tenon_string line = from(take_line(&state->diff), 1);
        if (state->diff.data[0] == '\\')
            line.size--, take_line(&state->diff);
        REQUIRE(sign == '+' || fuzz_same_text(line, take_line(&state->old)));
        if (sign != '-')
            tenon_buffer_append(state->out, line.data, line.size);
        state->lines_read += sign != '+';
        state->lines_written += sign != '-';
    }
    REQUIRE(state->lines_read == old.skipped + old.count);
    REQUIRE(state->lines_written == fresh.skipped + fresh.count);
}

static void check_diff(tenon_string old, tenon_string fresh) {
    tenon_buffer *diff = fuzz_buffer();
    files_diff(old, fresh, SIZE_MAX, diff);
    REQUIRE(!diff->size == fuzz_same_text(old, fresh));
    struct patching state = {.diff = tenon_buffer_string(diff), .old = old, .out = fuzz_buffer()};
    while (state.diff.size)
        apply_hunk(&state);
    tenon_buffer_append(state.out, state.old.data, state.old.size);
    REQUIRE(fuzz_same_text(tenon_buffer_string(state.out), fresh));
}

static tenon_string with_plain_line_ends(tenon_string text) {
    tenon_buffer *plain = fuzz_buffer();
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != '\r' || text.data[i + 1] != '\n')
            tenon_buffer_putc(plain, text.data[i]);
    return tenon_buffer_string(plain);
}

static tenon_string without(tenon_string text, const char *bytes) {
    tenon_buffer *rest = fuzz_buffer();
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(bytes, text.data[i]))
            tenon_buffer_putc(rest, text.data[i]);
    return tenon_buffer_string(rest);
}

static tenon_string trimmed(tenon_string line) {
    while (line.size && memchr(" \t\n", line.data[line.size - 1], 3))
        line.size--;
    while (line.size && memchr(" \t", line.data[0], 2))
        line = from(line, 1);
    return line;
}

/* Each gives the size of the match that starts at `at`, or 0. */
typedef size_t matcher(tenon_string text, size_t at, tenon_string old);

static size_t match_exactly(tenon_string text, size_t at, tenon_string old) {
    return starts_with(from(text, at), old) ? old.size : 0;
}

static size_t match_trimmed_lines(tenon_string text, size_t at, tenon_string old) {
    if (at && text.data[at - 1] != '\n')
        return 0;
    tenon_string rest = from(text, at);
    while (old.size)
        if (!rest.size || !fuzz_same_text(trimmed(take_line(&rest)), trimmed(take_line(&old))))
            return 0;
    return text.size - at - rest.size;
}

/* Returns how many matches there are, overlapping ones included. */
static size_t replace_naively(tenon_string text, tenon_string old, tenon_string fresh,
                              matcher *match, tenon_buffer *out) {
    size_t count = 0;
    out->size = 0;
    for (size_t at = 0, replaced_until = 0; at < text.size; at++) {
        size_t size = match(text, at, old);
        count += size > 0;
        if (at < replaced_until)
            continue;
        tenon_buffer_append(out, size ? fresh.data : text.data + at, size ? fresh.size : 1);
        replaced_until = at + size;
    }
    return count;
}

static tenon_string written(const struct document *document) {
    tenon_buffer *out = fuzz_buffer();
    files_document_write(document, false, out);
    return tenon_buffer_string(out);
}

static bool has_only_crlf(tenon_string text) {
    return without(text, "\n").size == with_plain_line_ends(text).size;
}

static void check_miss(tenon_string text, tenon_string old) {
    if (!fuzz_is_utf8(text) || !fuzz_is_utf8(old))
        return;
    tenon_string near;
    REQUIRE(files_nearest(text, old, &near));
    REQUIRE(!near.size ||
            (near.data >= text.data && near.data + near.size <= text.data + text.size));
    tenon_buffer *named = fuzz_buffer();
    files_name_lookalikes(named, "one", near, "other", old);
    REQUIRE(fuzz_is_utf8(near) && fuzz_is_utf8(tenon_buffer_string(named)));
}

/* The file is repeated, so that it makes several pieces. */
static void check_index(const struct edit *edit, tenon_string file) {
    tenon_buffer *longer = fuzz_buffer();
    do
        tenon_buffer_printf(longer, "%0*zu\n", 1 + (int)(file.size % 90), longer->size);
    while (longer->size < 2000);
    tenon_buffer_append(longer, file.data, file.size);
    tenon_buffer_printf(longer, "\n%0600d\n\n\n%0600d\n", 1, 2);

    struct document whole = {0}, part = {0};
    struct index index = {0};
    files_document_read(&whole, tenon_buffer_string(longer), false);
    files_document_read(&part, tenon_buffer_string(longer), false);
    files_index_expect(&index, edit->old);
    files_index_begin(&index, &part);
    for (int round = 0; round < 2; round++) {
        struct outcome expected, outcome;
        files_replace(&whole, edit, &expected);
        files_index_narrow(&index, edit->old, &part);
        files_replace(&part, edit, &outcome);
        REQUIRE(outcome.kind == expected.kind && outcome.count == expected.count);
        if (outcome.kind == REPLACED)
            files_index_update(&index, &part, outcome.splice);
    }
    files_index_end(&index, &part);
    REQUIRE(fuzz_same_text(written(&part), written(&whole)));
    files_document_free(&whole);
    files_document_free(&part);
}

static bool has_indentation(tenon_string text) {
    for (size_t i = 0; i < text.size; i++)
        if ((!i || text.data[i - 1] == '\n') && (text.data[i] == ' ' || text.data[i] == '\t'))
            return true;
    return false;
}

static void check_edit(struct document *document, const struct edit *edit, tenon_string file) {
    tenon_string text = with_plain_line_ends(file), old = edit->old;
    tenon_buffer *naive = fuzz_buffer();
    size_t exact = replace_naively(text, old, edit->fresh, match_exactly, naive), matches = exact;
    if (!exact && without(old, " \t\n").size)
        matches = replace_naively(text, old, edit->fresh, match_trimmed_lines, naive);

    struct outcome outcome;
    files_replace(document, edit, &outcome);
    if (!matches || (matches > 1 && !edit->all))
        REQUIRE(outcome.kind == (matches ? REPLACE_SEVERAL : REPLACE_NO_MATCH) &&
                outcome.count == matches);
    else if (outcome.kind == REPLACE_NESTED_DIFFERENTLY)
        REQUIRE(has_indentation(old) || (!exact && has_indentation(text)));
    else
        REQUIRE(outcome.kind == REPLACED || outcome.kind == REPLACE_TOO_LARGE);
    if (outcome.kind != REPLACED) {
        REQUIRE(fuzz_same_text(files_document_text(document), text));
        check_miss(text, old);
        return;
    }

    const char *free_to_differ = !exact ? " \t\n" : has_indentation(text) ? " \t" : "";
    tenon_string result = tenon_buffer_string(&document->text);
    REQUIRE(fuzz_same_text(without(result, free_to_differ),
                           without(tenon_buffer_string(naive), free_to_differ)));
    REQUIRE(outcome.changed == !fuzz_same_text(result, text));
    REQUIRE(fuzz_same_text(without(written(document), "\r"), without(result, "\r")));
    if (fuzz_same_text(old, edit->fresh))
        REQUIRE(fuzz_same_text(written(document), file));
    if (text.size == file.size)
        REQUIRE(fuzz_same_text(written(document), result));
    else if (has_only_crlf(file))
        REQUIRE(has_only_crlf(written(document)));
    check_diff(text, result);
}

void fuzz_one(tenon_string input) {
    struct edit edit = {.all = input.size && input.data[0] == '*', .room = 1 << 20};
    input = from(input, edit.all);
    edit.old = with_plain_line_ends(fuzz_take(&input, '|'));
    edit.fresh = with_plain_line_ends(fuzz_take(&input, '|'));
    tenon_string file = fuzz_copy(input);
    check_diff(edit.old, edit.fresh);
    if (!edit.old.size)
        return;

    struct document document = {0};
    files_document_read(&document, file, false);
    edit.style = files_indent_style(files_document_text(&document));
    REQUIRE(fuzz_same_text(written(&document), file));
    check_edit(&document, &edit, file);
    files_document_free(&document);
    check_index(&edit, file);
}
