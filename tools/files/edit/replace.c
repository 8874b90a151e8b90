#include "replace.h"

#include "diff.h"
#include "lines.h"
#include "substring.h"
#include "target.h"

struct job {
    struct document *document;
    const struct edit *edit;
    struct outcome *outcome;
    tenon_buffer origins; /* for each line of newText */
    struct style style;   /* of the edit */
    struct nesting nesting;

    struct document middle; /* what is to stand from the first match to the end of the latest */
    size_t start, end;      /* of that in the document; `end` is 0 before any match */
    size_t ending, until;   /* the line feed whose kind holds for places before `until` */
};

static void free_job(struct job *job) {
    tenon_buffer_free(&job->origins);
    tenon_buffer_free(&job->nesting.levels);
    files_document_free(&job->middle);
}

static bool ends_line(tenon_string text) {
    return text.size && text.data[text.size - 1] == '\n';
}

static bool has_line_break(tenon_string text) {
    return memchr(text.data, '\n', text.size);
}

static tenon_string without_line_feed(tenon_string line) {
    return (tenon_string){line.data, line.size - ends_line(line)};
}

static bool is_blank(tenon_string text) {
    while (text.size)
        if (files_trim(files_take_line(&text)).size)
            return false;
    return true;
}

/* Where oldText stops short of its line's end, both texts are compared as if they went on to it. */
static void study_edit(struct job *job) {
    const struct edit *edit = job->edit;
    SCOPED(tenon_buffer_free) tenon_buffer both = {0};
    const char *end = ends_line(edit->old) ? "" : "\n";
    tenon_buffer_append(&both, edit->old.data, edit->old.size);
    tenon_buffer_puts(&both, end);
    size_t old_size = both.size;
    tenon_buffer_append(&both, edit->fresh.data, edit->fresh.size);
    tenon_buffer_puts(&both, end);
    job->origins.failed = both.failed;
    if (both.failed)
        return;
    files_diff_origins((tenon_string){both.data, old_size},
                       (tenon_string){both.data + old_size, both.size - old_size}, &job->origins);
    job->style = files_indent_style((tenon_string){both.data, both.size});
}

/* Of the line that holds `place`, or if that has no ending, of the line before. Places must not go
 * backwards. */
static bool ends_in_crlf(struct job *job, const char *place) {
    tenon_string text = files_document_text(job->document);
    size_t at = (size_t)(place - text.data);
    if (at >= job->until) {
        const char *feed = memchr(place, '\n', text.size - at);
        job->ending = feed ? (size_t)(feed - text.data) : files_line_start(text.data, at) - 1;
        job->until = feed ? job->ending + 1 : SIZE_MAX;
    }
    return job->ending < text.size && job->document->had_cr.data[job->ending];
}

/* Ends the line just put as the one at `like` ends. */
static void end_line(struct job *job, const char *like, bool with_feed) {
    struct document *middle = &job->middle;
    if (job->document->had_cr.size && !middle->had_cr.failed) {
        files_repeat(&middle->had_cr, false, middle->text.size - middle->had_cr.size);
        if (with_feed && !middle->text.failed)
            tenon_buffer_putc(&middle->had_cr, (char)ends_in_crlf(job, like));
    }
    if (with_feed)
        tenon_buffer_putc(&middle->text, '\n');
}

/* Puts a line that the edit changes or adds, where oldText `said` what is `actual`. */
static bool put_indented(struct job *job, tenon_string line, tenon_string said,
                         tenon_string actual) {
    tenon_string own = files_indentation(line), beside = files_indentation(actual);
    tenon_buffer *out = &job->middle.text;
    size_t skipped = own.data ? own.size : 0;
    bool fits = true;
    if (own.data && beside.data && tenon_string_equal(own, files_indentation(said)))
        tenon_buffer_append(out, beside.data, beside.size);
    else if (own.data)
        fits = files_nesting_indent(&job->nesting, own, out);
    tenon_buffer_append(out, line.data + skipped, line.size - skipped);
    return fits;
}

/* Puts newText for `matched`, line by line. False if its lines cannot be nested as it has them. */
static bool put_lines(struct job *job, tenon_string matched, bool reindent) {
    tenon_string old = job->edit->old, fresh = job->edit->fresh, said = {0}, actual = {0};
    tenon_string text = files_document_text(job->document);
    /* A file with no final line break keeps that, though the edit spoke of one. */
    bool ends_bare = ends_line(old) && !ends_line(matched);
    const struct origin *origins = (const struct origin *)job->origins.data;

    for (size_t i = 0, taken = 0; i < job->origins.size / sizeof *origins; i++) {
        for (; taken <= origins[i].line; taken++) {
            said = files_take_line(&old);
            actual = files_take_line(&matched);
        }
        tenon_string line = files_take_line(&fresh);
        tenon_string content = without_line_feed(origins[i].same ? actual : line);
        if (origins[i].same || !reindent)
            tenon_buffer_append(&job->middle.text, content.data, content.size);
        else if (!put_indented(job, content, said, actual))
            return false;
        end_line(job, actual.data, ends_line(line) && (fresh.size || !ends_bare));

        /* The ending after the match is now this line's. */
        if (!ends_line(line) && origins[i].same && job->end < job->document->had_cr.size &&
            text.data[job->end] == '\n')
            job->document->had_cr.data[job->end] = (char)ends_in_crlf(job, actual.data);
        if (job->middle.text.size > job->end - job->start + job->edit->room)
            break;
    }
    return true;
}

/* Matches come in order, and do not overlap. */
static void add_match(struct job *job, tenon_string matched, bool reindent) {
    size_t start = (size_t)(matched.data - job->document->text.data);
    if (!job->end) {
        job->start = job->end = start;
        study_edit(job);
    }
    files_document_copy(&job->middle, job->document, job->end, start);
    job->end = start + matched.size;

    if ((reindent && !files_nesting_learn(&job->nesting, job->edit->old, matched, job->style,
                                          job->edit->style)) ||
        !put_lines(job, matched, reindent)) {
        job->outcome->kind = REPLACE_NESTED_DIFFERENTLY;
        job->outcome->matched = matched;
    }
    if (job->middle.text.size > job->end - job->start + job->edit->room)
        job->outcome->kind = REPLACE_TOO_LARGE;
    if (job->middle.text.failed || job->middle.had_cr.failed || job->origins.failed ||
        job->nesting.levels.failed)
        job->outcome->kind = REPLACE_NO_MEMORY;
}

static bool is_indented_alike(tenon_string one, tenon_string other) {
    bool alike = ends_line(one) == ends_line(other);
    while (alike && one.size && other.size)
        alike = tenon_string_equal(files_indentation(files_take_line(&one)),
                                   files_indentation(files_take_line(&other)));
    return alike && !one.size && !other.size;
}

/* Whether oldText starts just after a tab, and only newText is indented, with spaces. */
static bool adds_spaces_to_tabs(const struct job *job, size_t at) {
    const struct edit *edit = job->edit;
    return edit->style.blank == '\t' && at && job->document->text.data[at - 1] == '\t' &&
           !files_indent_style(edit->old).blank && files_indent_style(edit->fresh).blank == ' ';
}

/* An oldText that starts within a line's indentation takes the line to be less deep than it is. If
 * the edit then adds, removes or shifts lines, taking it literally would leave some at the wrong
 * depth. So the match is made to start with the line. */
static void add_exact_match(struct job *job, size_t at) {
    tenon_string text = files_document_text(job->document), fresh = job->edit->fresh;
    tenon_string old = job->edit->old, further = old;
    tenon_string said = files_indentation(files_take_line(&further));
    bool removes_lines = !fresh.size && ends_line(old);
    bool moves_lines = said.size && (has_line_break(old) || has_line_break(fresh)) &&
                       !is_indented_alike(old, fresh);

    bool mixes = adds_spaces_to_tabs(job, at);

    size_t start = at;
    if (said.data && (removes_lines || moves_lines || mixes))
        while (start > job->end && (text.data[start - 1] == ' ' || text.data[start - 1] == '\t'))
            start--;
    if (start && text.data[start - 1] != '\n')
        start = at;

    /* Further lines that matched suggest that the edit knows the true depths, and a lone space may
     * only be meant to set a word apart. Spaces on further lines may count from the margin, or
     * from the match. */
    job->nesting.doubtful = start < at && (!is_blank(further) || tenon_string_is(said, " ") ||
                                           (mixes && has_line_break(fresh)));
    add_match(job, (tenon_string){text.data + start, at + old.size - start},
              start < at && !removes_lines);
}

/* The first match if the edit can go ahead with it, else SIZE_MAX. */
static size_t choose(struct job *job, struct substring_search *search) {
    struct outcome *outcome = job->outcome;
    size_t first = files_substring_next(search);
    size_t next = first == SIZE_MAX || job->edit->all ? SIZE_MAX : files_substring_next(search);
    outcome->kind = first == SIZE_MAX  ? REPLACE_NO_MATCH
                    : next == SIZE_MAX ? REPLACED
                                       : REPLACE_SEVERAL;
    if (outcome->kind != REPLACE_SEVERAL)
        return first;

    for (size_t at = first, passed = 0, line = 1; at != SIZE_MAX; outcome->count++) {
        if (outcome->count < FILES_MOST_PLACES) {
            line += files_count_newlines(search->text.data + passed, at - passed);
            outcome->lines[outcome->count] = line;
            passed = at;
        }
        at = next;
        next = files_substring_next(search);
    }
    return SIZE_MAX;
}

static void replace_exactly(struct job *job) {
    SCOPED(files_substring_free) struct substring_search search = {0};
    if (!files_substring_begin(&search, files_document_text(job->document), job->edit->old)) {
        job->outcome->kind = REPLACE_NO_MEMORY;
        return;
    }
    for (size_t at = choose(job, &search); at != SIZE_MAX && job->outcome->kind == REPLACED;
         at = files_substring_next(&search))
        if (at >= job->end)
            add_exact_match(job, at);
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

static void replace_loosely(struct job *job) {
    SCOPED(tenon_buffer_free) tenon_buffer trimmed_text = {0};
    SCOPED(tenon_buffer_free) tenon_buffer trimmed_old = {0};
    SCOPED(files_substring_free) struct substring_search search = {0};
    tenon_string rest = files_document_text(job->document), old = job->edit->old;
    tenon_string text = trim_lines(rest, &trimmed_text), needle = trim_lines(old, &trimmed_old);
    if (trimmed_text.failed || trimmed_old.failed ||
        !files_substring_begin(&search, text, needle)) {
        job->outcome->kind = REPLACE_NO_MEMORY;
        return;
    }

    size_t lines = files_count_newlines(needle.data, needle.size) - 1, passed = 0;
    for (size_t at = choose(job, &search); at != SIZE_MAX && job->outcome->kind == REPLACED;
         at = files_substring_next(&search)) {
        if (at < passed)
            continue;
        take_lines(&rest, files_count_newlines(text.data + passed, at - passed));
        tenon_string matched = take_lines(&rest, lines);
        passed = at + needle.size - 1;
        add_match(job, ends_line(old) ? matched : without_line_feed(matched), true);
    }
}

void files_replace(struct document *document, const struct edit *edit, struct outcome *outcome) {
    *outcome = (struct outcome){.kind = REPLACE_NO_MEMORY};
    if (document->text.failed)
        return;
    SCOPED(free_job) struct job job = {.document = document, .edit = edit, .outcome = outcome};
    replace_exactly(&job);
    if (outcome->kind == REPLACE_NO_MATCH && !is_blank(edit->old))
        replace_loosely(&job);
    if (outcome->kind != REPLACED)
        return;

    tenon_string before = {document->text.data + job.start, job.end - job.start};
    outcome->changed = !tenon_string_equal(before, files_document_text(&job.middle));
    outcome->splice = (struct splice){job.start, before.size, job.middle.text.size};
    files_document_splice(document, outcome->splice, &job.middle);
    if (document->text.failed)
        outcome->kind = REPLACE_NO_MEMORY;
}
