/* diff.c - Myers' shortest edit script, within a budget that keeps time linear. Past the budget,
 * all between the first change and the last is shown as replaced. */
#include "diff.h"

#include "lines.h"

#include <stdlib.h>

enum { CONTEXT = 4, MAX_CHANGED_LINES = 4096, SPARE_COMPARISONS = 20 << 20 };

struct side {
    const char *text;
    uint32_t *starts; /* of each line, and then the end */
    bool *changed;    /* for each line, and then false */
    long count;
};

static void free_side(struct side *side) {
    free(side->starts);
    free(side->changed);
}

static bool index_lines(struct side *side, tenon_string text) {
    size_t most = files_count_newlines(text.data, text.size) + 2;
    *side = (struct side){text.data, calloc(most, sizeof(uint32_t)), calloc(most, sizeof(bool)), 0};
    if (!side->starts || !side->changed)
        return false;
    while (text.size) {
        files_take_line(&text);
        side->starts[++side->count] = (uint32_t)(text.data - side->text);
    }
    return true;
}

static tenon_string line_at(const struct side *side, long index) {
    return (tenon_string){side->text + side->starts[index],
                          side->starts[index + 1] - side->starts[index]};
}

/* Row d of the trace holds, for each diagonal k = x - y from -d to d in steps of two, the furthest
 * old line x that d changes reach on it, or -1. */
static int32_t *cell(int32_t *trace, long d, long k) {
    return &trace[d * (d + 1) / 2 + (k + d) / 2];
}

/* Where the d-th change lands on diagonal k, or -1, and whether it is a line added. */
static long arrive(const struct side *old, const struct side *fresh, int32_t *trace, long d, long k,
                   bool *added) {
    long above = k < d ? *cell(trace, d - 1, k + 1) : -1;
    long left = k > -d ? *cell(trace, d - 1, k - 1) : -1;
    bool can_add = above >= 0 && above - k <= fresh->count;
    bool can_remove = left >= 0 && left < old->count;
    *added = can_add && (!can_remove || left < above);
    return *added ? above : can_remove ? left + 1 : -1;
}

static void mark_path(struct side *old, struct side *fresh, int32_t *trace, long d) {
    for (long k = old->count - fresh->count; d; d--) {
        bool added;
        long x = arrive(old, fresh, trace, d, k, &added);
        if (added)
            fresh->changed[x - k++ - 1] = true;
        else
            old->changed[x - 1] = true, k--;
    }
}

static bool mark_shortest(struct side *old, struct side *fresh, tenon_buffer *rows) {
    /* Counted in pieces of a line, so that long lines cannot stretch the time. */
    long budget = SPARE_COMPARISONS + 4 * (old->count + old->starts[old->count] / 256);
    for (long d = 0; d <= MAX_CHANGED_LINES && budget > 0; d++) {
        if (!tenon_buffer_reserve(rows, (size_t)(d + 1) * sizeof(int32_t)))
            return false;
        rows->size += (size_t)(d + 1) * sizeof(int32_t);
        int32_t *trace = (int32_t *)rows->data;
        for (long k = -d; k <= d && budget > 0; k += 2) {
            bool added;
            long x = d ? arrive(old, fresh, trace, d, k, &added) : 0;
            for (; x >= 0 && x < old->count && x - k < fresh->count; x++) {
                tenon_string one = line_at(old, x), other = line_at(fresh, x - k);
                budget -= one.size == other.size ? 1 + (long)one.size / 256 : 0;
                if (!tenon_string_equal(one, other))
                    break;
            }
            *cell(trace, d, k) = (int32_t)x;
            if (x == old->count && x - k == fresh->count) {
                mark_path(old, fresh, trace, d);
                return true;
            }
        }
    }
    return false;
}

static void mark_middle(struct side *old, struct side *fresh) {
    long first = 0, old_end = old->count, new_end = fresh->count;
    while (first < old_end && first < new_end &&
           tenon_string_equal(line_at(old, first), line_at(fresh, first)))
        first++;
    while (first < old_end && first < new_end &&
           tenon_string_equal(line_at(old, old_end - 1), line_at(fresh, new_end - 1)))
        old_end--, new_end--;
    memset(old->changed + first, true, (size_t)(old_end - first));
    memset(fresh->changed + first, true, (size_t)(new_end - first));
}

/* Marks the lines that are removed and added. False without memory. */
static bool compare(struct side *before, tenon_string old, struct side *after, tenon_string fresh) {
    if (!index_lines(before, old) || !index_lines(after, fresh))
        return false;
    tenon_buffer trace = {0};
    if (!mark_shortest(before, after, &trace))
        mark_middle(before, after);
    bool failed = trace.failed;
    tenon_buffer_free(&trace);
    return !failed;
}

struct cursor {
    long old, fresh;
};

/* Passes the lines that both sides have, and returns how many. */
static long pass_same(const struct side *old, const struct side *fresh, struct cursor *at) {
    long start = at->old;
    while (at->old < old->count && !old->changed[at->old] && !fresh->changed[at->fresh])
        at->old++, at->fresh++;
    return at->old - start;
}

/* Passes a run of changes, if one is next. */
static bool pass_changed(const struct side *old, const struct side *fresh, struct cursor *at) {
    struct cursor start = *at;
    while (old->changed[at->old])
        at->old++;
    while (fresh->changed[at->fresh])
        at->fresh++;
    return at->old > start.old || at->fresh > start.fresh;
}

static void put_line(tenon_buffer *out, char sign, tenon_string line, size_t enough) {
    tenon_buffer_putc(out, sign);
    tenon_buffer_append(out, line.data, line.size < enough ? line.size : enough);
    if (line.data[line.size - 1] != '\n')
        tenon_buffer_puts(out, "\n\\ No newline at end of file\n");
}

static void put_hunk(const struct side *old, const struct side *fresh, struct cursor at,
                     struct cursor end, long skipped, size_t enough, tenon_buffer *out) {
    tenon_buffer_printf(out, "@@ -%ld,%ld +%ld,%ld @@\n", skipped + at.old + (end.old > at.old),
                        end.old - at.old, skipped + at.fresh + (end.fresh > at.fresh),
                        end.fresh - at.fresh);
    while ((at.old < end.old || at.fresh < end.fresh) && out->size <= enough) {
        if (old->changed[at.old])
            put_line(out, '-', line_at(old, at.old++), enough);
        else if (fresh->changed[at.fresh])
            put_line(out, '+', line_at(fresh, at.fresh++), enough);
        else
            put_line(out, ' ', line_at(old, at.old++), enough), at.fresh++;
    }
}

static void put_hunks(const struct side *old, const struct side *fresh, long skipped, size_t enough,
                      tenon_buffer *out) {
    struct cursor at = {0, 0};
    long gap = pass_same(old, fresh, &at);
    while (out->size <= enough && (old->changed[at.old] || fresh->changed[at.fresh])) {
        long lead = gap < CONTEXT ? gap : CONTEXT;
        struct cursor start = {at.old - lead, at.fresh - lead};
        while (pass_changed(old, fresh, &at) && (gap = pass_same(old, fresh, &at)) <= 2 * CONTEXT)
            continue;
        long surplus = gap > CONTEXT ? gap - CONTEXT : 0;
        put_hunk(old, fresh, start, (struct cursor){at.old - surplus, at.fresh - surplus}, skipped,
                 enough, out);
    }
}

/* How many bytes at the start are the same on both sides and too far from a change to be shown. */
static size_t unseen_prefix(tenon_string old, tenon_string fresh) {
    enum { LEAP = 256 };
    size_t shorter = old.size < fresh.size ? old.size : fresh.size, same = 0;
    while (same + LEAP <= shorter && !memcmp(old.data + same, fresh.data + same, LEAP))
        same += LEAP;
    size_t start = files_line_start(old.data, same);
    for (int i = 0; i < CONTEXT && start; i++)
        start = files_line_start(old.data, start - 1);
    return start;
}

void files_diff(tenon_string old, tenon_string fresh, size_t enough, tenon_buffer *out) {
    size_t prefix = unseen_prefix(old, fresh);
    struct side before = {0}, after = {0};
    if (compare(&before, (tenon_string){old.data + prefix, old.size - prefix}, &after,
                (tenon_string){fresh.data + prefix, fresh.size - prefix}))
        put_hunks(&before, &after, (long)files_count_newlines(old.data, prefix), enough, out);
    else
        out->failed = true;
    free_side(&before);
    free_side(&after);
}

static size_t count_lines(tenon_string text) {
    return text.size ? files_count_newlines(text.data, text.size - 1) + 1 : 0;
}

void files_diff_rewrite(tenon_string old, tenon_string fresh, size_t enough, tenon_buffer *out) {
    tenon_buffer_printf(out, "@@ -%d,%zu +%d,%zu @@\n", old.size > 0, count_lines(old),
                        fresh.size > 0, count_lines(fresh));
    while (old.size && out->size <= enough)
        put_line(out, '-', files_take_line(&old), enough);
    while (fresh.size && out->size <= enough)
        put_line(out, '+', files_take_line(&fresh), enough);
}

void files_diff_origins(tenon_string old, tenon_string fresh, tenon_buffer *origins) {
    struct side before = {0}, after = {0};
    origins->failed |= !compare(&before, old, &after, fresh);
    for (long line = 0, next = 0; line < after.count && !origins->failed; line++) {
        bool same = !after.changed[line];
        while (same && before.changed[next])
            next++;
        next += same || before.changed[next];
        struct origin origin = {(uint32_t)(next ? next - 1 : 0), same};
        tenon_buffer_append(origins, &origin, sizeof origin);
    }
    free_side(&before);
    free_side(&after);
}
