/* undo_changes.c - taking changes back, which is one more change. */
#include "answer.h"
#include "journal/difference.h"
#include "journal/history.h"

#include <errno.h>
#include <inttypes.h>

/* Of all an undo's diffs together; and the entries of a tree, past which counting would be felt. */
enum { MAX_UNDONE = 10000, MAX_DIFFS = 1 << 20, MAX_COUNTED = 1000 };

TENON_STRUCT(files_undo_args,
    optional(last, integer_in(1, INT64_MAX), "How many of the latest changes; one by default"),
    defaulted(ids, array_in(integer, 0, MAX_UNDONE), empty, "Or these changes, from list_changes"));

/* The steps that take the chosen changes back, latest first. */
struct plan {
    struct change *change;
    tenon_buffer *steps, *lines;
    size_t chosen, diff_bytes;
    bool redoes;
};

static const char *copy_of(tenon_call *call, const char *text) {
    return text ? tenon_copy(call, tenon_string_of(text)).data : NULL;
}

static tenon_result add_step(struct plan *plan, const struct record *record, size_t index) {
    tenon_call *call = plan->change->call;
    const struct step *done = &record->steps[index];
    struct step step = files_inverse_step(done);
    step.path = copy_of(call, step.path);
    step.source = copy_of(call, step.source);
    step.incoming = copy_of(call, step.incoming);
    plan->diff_bytes += done->diff.size;
    step.diff = done->diff.size && plan->diff_bytes > MAX_DIFFS
                    ? tenon_string_of("[The diff was not recorded.]\n")
                    : files_reverse_difference(call, done->diff);
    step.undoes_move = !strcmp(record->action, "move_file");
    step.completes = index ? 0 : record->id;

    /* What comes back is known best by what the journal holds. */
    if (step.kind == STEP_CREATE || step.kind == STEP_REPLACE) {
        struct location slot = {plan->change->journal.folder, done->outgoing};
        tenon_file_info kept;
        int error = tenon_entry_describe(slot.folder, slot.name, &kept);
        TENON_STEP(files_check_path(call, "read", "the undo journal", error == ENOENT ? 0 : error));
        step.after = files_version_of_info(&kept);
        if (kept.type == TENON_FILE_FOLDER)
            step.after.size = files_count_entries(slot, MAX_COUNTED);
        if (!step.after.type)
            return tenon_refuse(call,
                                "Change %" PRId64 " cannot be undone: what it replaced is no "
                                "longer in the undo journal.",
                                record->id);
    }
    tenon_buffer_append(plan->steps, &step, sizeof step);
    return tenon_done();
}

static tenon_result choose(struct plan *plan, const struct record *record) {
    for (size_t i = record->count; i--;)
        TENON_STEP(add_step(plan, record, i));
    tenon_buffer_putc(plan->lines, '\n');
    files_describe_change(record, 0, plan->lines);
    plan->chosen++;
    plan->redoes |= record->is_undo;
    return tenon_done();
}

static tenon_result choose_last(struct plan *plan, struct history *history, uint64_t count) {
    while (plan->chosen < count) {
        TENON_STEP(files_go_back(history));
        if (!history->record)
            break;
        if (history->undone_by || history->record->is_undo)
            continue;
        if (plan->chosen == MAX_UNDONE)
            return tenon_refuse(plan->change->call, "One call takes back at most %d changes.",
                                MAX_UNDONE);
        TENON_STEP(choose(plan, history->record));
    }
    return plan->chosen ? tenon_done()
                        : tenon_refuse(plan->change->call, "There is no change left to undo in the "
                                                           "allowed directories.");
}

static tenon_result choose_named(struct plan *plan, struct history *history,
                                 const struct files_undo_args *args) {
    tenon_call *call = plan->change->call;
    const int64_t *ids = args->ids.items;
    int64_t *sorted = tenon_alloc(call, args->ids.count, sizeof *sorted);
    if (!sorted)
        return tenon_no_memory(call);
    files_sort_ids(memcpy(sorted, ids, args->ids.count * sizeof *ids), args->ids.count);

    for (size_t i = args->ids.count; i--;) {
        if (i && sorted[i] == sorted[i - 1])
            continue;
        do
            TENON_STEP(files_go_back(history));
        while (history->record && history->record->id > sorted[i]);
        if (!history->record || history->record->id != sorted[i])
            return tenon_refuse(call,
                                "There is no change %" PRId64 " in the allowed directories, so "
                                "nothing was undone. list_changes gives the ids.",
                                sorted[i]);
        if (history->undone_by)
            return tenon_refuse(call,
                                "Change %" PRId64 " was undone already, by change %" PRId64
                                ", so nothing was done. list_changes shows what stands now.",
                                sorted[i], history->undone_by);
        TENON_STEP(choose(plan, history->record));
    }
    return tenon_done();
}

static bool overlap(const char *one, const char *other) {
    return one && other && (tenon_path_is_within(one, other) || tenon_path_is_within(other, one));
}

/* Finds most refusals before any file is touched. A step that depends on an earlier one is checked
 * in its turn, as are those of a very long undo. */
static tenon_result check_steps(struct change *change, struct step *steps, size_t count) {
    enum { MOST_CHECKED = 500 };
    for (size_t i = 0; count > 1 && i < count && i < MOST_CHECKED; i++) {
        bool depends = false;
        for (size_t k = 0; k < i && !depends; k++)
            depends = overlap(steps[i].path, steps[k].path) ||
                      overlap(steps[i].path, steps[k].source) ||
                      overlap(steps[i].source, steps[k].path) ||
                      overlap(steps[i].source, steps[k].source) ||
                      steps[k].kind == STEP_OVERWRITE; /* which may be another name of its file */
        if (!depends)
            TENON_STEP(files_check_step(change, &steps[i]));
    }
    return tenon_done();
}

static tenon_result files_undo(tenon_call *call, struct files_state *state,
                               const struct files_undo_args *args) {
    if (args->has_last && args->ids.count)
        return tenon_refuse(call, "Give either last or ids, not both.");
    CHANGE(change, call, state, "undo_changes");
    TENON_STEP(files_begin_with_journal(&change));
    HISTORY(history, &change);
    struct plan plan = {&change, .steps = tenon_call_buffer(call),
                        .lines = tenon_call_buffer(call)};
    uint64_t last = args->has_last ? (uint64_t)args->last : 1;
    TENON_STEP(args->ids.count ? choose_named(&plan, &history, args)
                               : choose_last(&plan, &history, last));

    tenon_result success = files_success(
        call, "Successfully undid %zu change%s%s. This undo is change %" PRId64 ".%s", plan.chosen,
        plan.chosen == 1 ? "" : "s", plan.chosen < last ? ", which is all that there was" : "",
        change.journal.next_id, tenon_buffer_string(plan.lines).data);
    TENON_STEP(success);
    if (plan.steps->failed || plan.lines->failed)
        return tenon_no_memory(call);
    struct step *steps = (struct step *)plan.steps->data;
    size_t count = plan.steps->size / sizeof *steps;
    change.record.is_undo = !plan.redoes;
    for (size_t i = 0; i < count; i++)
        TENON_STEP(files_approve_step(&change, &steps[i]));
    TENON_STEP(check_steps(&change, steps, count));
    TENON_STEP(files_replay_steps(&change, steps, count));
    return success;
}

TENON_EXTERN_TOOL(files_undo, (writes, uses(files_state), takes(files_undo_args)),
    "Takes back the latest changes of the file tools, or the named ones: all of them or none. "
    "Calling it again goes further back. It refuses if a file has changed since. To redo, give the "
    "id of the undo.",
    .key = "undo_changes", .title = "Undo changes");
