#include "indent.h"

#include "document.h"
#include "lines.h"

enum { TAB = 8, USUAL_STEP = 4, SAMPLE = 64 << 10 };

struct level {
    long said, actual;  /* in columns: in the edit, and in the file */
    tenon_string bytes; /* in the file; NULL for a level that no matched line has */
};

tenon_string files_trim(tenon_string line) {
    const char *start = line.data, *end = start + line.size;
    end -= start < end && end[-1] == '\n';
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (tenon_string){start, (size_t)(end - start)};
}

tenon_string files_indentation(tenon_string line) {
    tenon_string trimmed = files_trim(line);
    return trimmed.size ? (tenon_string){line.data, (size_t)(trimmed.data - line.data)}
                        : (tenon_string){0};
}

static long columns_of(tenon_string indentation) {
    long columns = 0;
    for (size_t i = 0; i < indentation.size; i++)
        columns += indentation.data[i] == '\t' ? TAB - columns % TAB : 1;
    return columns;
}

/* The step is the commonest rise from one line to the next. A rise of one only aligns. */
struct style files_indent_style(tenon_string text) {
    size_t rises[TAB + 1] = {0}, tabs = 0, spaces = 0, step = 0;
    text.size = text.size < SAMPLE ? text.size : SAMPLE;
    for (long before = 0; text.size;) {
        tenon_string indentation = files_indentation(files_take_line(&text));
        if (!indentation.data)
            continue;
        tabs += indentation.data[0] == '\t';
        spaces += indentation.data[0] == ' ' && indentation.size > 1;
        long rise = columns_of(indentation) - before;
        if (rise > 1 && rise <= TAB)
            rises[rise]++;
        before += rise;
    }
    for (size_t rise = 2; rise <= TAB; rise++)
        step = rises[rise] > rises[step] ? rise : step;
    if (tabs > spaces)
        return (struct style){'\t', TAB};
    return (struct style){spaces ? ' ' : 0, step ? (long)step : USUAL_STEP};
}

static struct level *levels_of(const struct nesting *nesting) {
    return (struct level *)nesting->levels.data;
}

static size_t count_of(const struct nesting *nesting) {
    return nesting->levels.size / sizeof(struct level);
}

/* How many levels are less deep. There are no more of those than the depth has columns. */
static size_t rank_of(const struct nesting *nesting, long said) {
    size_t rank = 0;
    while (rank < count_of(nesting) && levels_of(nesting)[rank].said < said)
        rank++;
    return rank;
}

/* False if it is out of order with the others. */
static bool add_level(struct nesting *nesting, struct level level) {
    if (!tenon_buffer_reserve(&nesting->levels, sizeof level))
        return false;
    size_t rank = rank_of(nesting, level.said), deeper = count_of(nesting) - rank;
    struct level *next = levels_of(nesting) + rank;
    if (deeper && next->said == level.said)
        return next->actual == level.actual;
    if ((rank && next[-1].actual >= level.actual) || (deeper && next->actual <= level.actual))
        return false;
    memmove(next + 1, next, deeper * sizeof level);
    *next = level;
    nesting->levels.size += sizeof level;
    return true;
}

/* Two levels that are whole steps apart on one side show how long a step is on the other. Spaces
 * are scaled on no other evidence, since they may only align. */
static void measure_steps(struct nesting *nesting) {
    struct style *edit = &nesting->edit, *file = &nesting->file;
    bool by_tabs = file->blank == '\t';
    if (by_tabs)
        file->step = TAB;
    else if (edit->blank != '\t')
        file->step = edit->step;

    const struct level *levels = levels_of(nesting);
    for (size_t i = 1; i < count_of(nesting); i++) {
        long said = levels[i].said - levels[i - 1].said;
        long actual = levels[i].actual - levels[i - 1].actual;
        if (said != actual && said > 1 && said < edit->step && edit->blank != '\t')
            edit->step = said;
        long known = by_tabs ? actual : said, other = by_tabs ? said : actual;
        long step = by_tabs ? TAB : edit->step;
        if (known % step == 0 && other * step % known == 0) {
            (by_tabs ? edit : file)->step = other * step / known;
            return;
        }
    }
}

bool files_nesting_learn(struct nesting *nesting, tenon_string old, tenon_string matched,
                         struct style edit, struct style file) {
    nesting->levels.size = 0;
    nesting->same = true;
    nesting->old_blank = 0;
    long deepest = 1; /* a lone space only aligns */
    while (old.size) {
        tenon_string said = files_indentation(files_take_line(&old));
        tenon_string actual = files_indentation(files_take_line(&matched));
        if (!said.data || !actual.data)
            continue;
        struct level level = {columns_of(said), columns_of(actual), actual};
        if (!add_level(nesting, level))
            return false;
        nesting->same &= tenon_string_equal(said, actual);
        if (said.size && nesting->old_blank != '\t')
            nesting->old_blank = said.data[0];
        if (actual.size && level.actual > deepest) {
            deepest = level.actual;
            file.blank = actual.data[0];
        }
    }
    nesting->edit = edit;
    nesting->file = file.blank ? file : edit;
    measure_steps(nesting);
    return true;
}

/* The matched level to count from: the nearest that is whole steps less deep, else the nearest that
 * is less deep, else the least deep. */
static const struct level *base_for(const struct nesting *nesting, long said) {
    const struct level *base = NULL, *levels = levels_of(nesting);
    for (size_t i = 0; i < count_of(nesting) && (!base || levels[i].said <= said); i++) {
        bool is_whole = (said - levels[i].said) % nesting->edit.step == 0;
        if (levels[i].bytes.data && (!base || is_whole || (said - base->said) % nesting->edit.step))
            base = &levels[i];
    }
    return base;
}

bool files_nesting_indent(struct nesting *nesting, tenon_string indentation, tenon_buffer *out) {
    long said = columns_of(indentation);
    const struct level *base = base_for(nesting, said);
    bool is_in_files_style = indentation.size && indentation.data[0] == nesting->file.blank &&
                             nesting->old_blank && nesting->old_blank != nesting->file.blank;
    if (nesting->same || is_in_files_style) {
        tenon_buffer_append(out, indentation.data, indentation.size);
        return true;
    }
    if (base->said == said) {
        tenon_buffer_append(out, base->bytes.data, base->bytes.size);
        return true;
    }

    long distance = said - base->said, steps = distance / nesting->edit.step;
    long rest = distance % nesting->edit.step;
    if (rest < 0) {
        steps--;
        rest += nesting->edit.step;
    }
    long actual = base->actual + steps * nesting->file.step + rest;
    actual = actual > 0 ? actual : 0;
    if (nesting->doubtful && actual != said)
        return false;
    long tabs = nesting->file.blank == '\t' ? actual / TAB : 0;
    files_repeat(out, '\t', (size_t)tabs);
    files_repeat(out, ' ', (size_t)(actual - tabs * TAB));
    return add_level(nesting, (struct level){.said = said, .actual = actual});
}
