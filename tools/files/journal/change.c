#include "change.h"

#include "protect.h"
#include "seen.h"

#include <errno.h>
#include <inttypes.h>
#include <uv.h>

#ifndef EDQUOT /* which standard C lacks */
#define EDQUOT ENOSPC
#endif

static const char *shown(tenon_call *call, const char *path) {
    return tenon_excerpt(call, tenon_string_of(path));
}

static tenon_result refuse_unkept(const struct change *change, const char *path, int error) {
    tenon_call *call = change->call;
    if (error == ENOMEM || error == ECANCELED)
        return files_check_path(call, "keep", path, error);
    const char *cause = error == EFBIG     ? "it is too large to be copied there"
                        : error == ENOTSUP ? "a FIFO, socket or device cannot be copied there"
                        : error == ELOOP   ? "it is nested too deeply to be copied there"
                        : change->state->journal_path ? strerror(error)
                                                      : "this user has no home folder";
    return tenon_refuse(
        call,
        "'%s' was left as it is, because the undo journal cannot keep what would "
        "be lost: %s. Ask the user to %sstart the server with --undo-dir and a "
        "folder on the same disk that has room, or with --no-undo.",
        shown(call, path), cause,
        error == ENOSPC || error == EDQUOT ? "run `tenon files empty-journal`, or to " : "");
}

static tenon_result refuse_changed(tenon_call *call, const char *path, const char *how) {
    return tenon_refuse(call, "'%s' has changed since%s, so nothing was undone.", shown(call, path),
                        how);
}

static bool is_of_a_file(const struct step *step) {
    return (!step->before.type || step->before.type == TENON_FILE_REGULAR) &&
           (!step->after.type || step->after.type == TENON_FILE_REGULAR);
}

static bool is_approved(const struct change *change, const char *path) {
    return change->recovering || json_object_get(change->approved, path);
}

/* A recorded path is real, so one that now leads elsewhere is not the place that it was. */
static tenon_result find_recorded(struct target *target, const struct step *step, bool approved) {
    int flags = TENON_FIND_WRITABLE | TENON_FIND_LINK | TENON_FIND_NEW | TENON_FIND_EXACT |
                (approved && is_of_a_file(step) ? TENON_FIND_APPROVED : 0);
    /* A secret that could be created can be taken back, while it is unchanged. */
    if (step->kind == STEP_REMOVE || (step->undoes_move && target->sent == step->source))
        flags |= TENON_FIND_LISTING;
    bool is_new = target->sent == step->path && !step->before.type;
    tenon_result found = files_find(target, flags);
    if (found.outcome != TENON_OK && !is_new &&
        files_find(target, flags | TENON_FIND_NEW_PARENTS).outcome == TENON_OK)
        return refuse_changed(target->call, target->sent, ": its folder is gone");
    TENON_STEP(found);
    if (strcmp(target->place.path, target->sent) != 0)
        return refuse_changed(target->call, target->sent, ": it now leads to another place");
    return tenon_done();
}

/* Any other refusal comes again in the step's turn, by when its folder may have come back. */
static tenon_result approve_path(struct change *change, const struct step *step, const char *path) {
    tenon_call *call = change->call;
    if (!path || is_approved(change, path))
        return tenon_done();
    TARGET(target, call, path);
    if (find_recorded(&target, step, false).outcome == TENON_OK ||
        (target.place.fault != TENON_FAULT_SECRET && target.place.fault != TENON_FAULT_PROTECTED))
        return tenon_done();
    target.verb = "undo a change to";
    TENON_STEP(find_recorded(&target, step, false));
    if (!change->approved)
        change->approved = tenon_json_take(call, json_object());
    return json_object_set_nocheck(change->approved, path, json_true()) ? tenon_no_memory(call)
                                                                        : tenon_done();
}

tenon_result files_approve_step(struct change *change, const struct step *step) {
    if (!is_of_a_file(step))
        return tenon_done();
    TENON_STEP(approve_path(change, step, step->path));
    return approve_path(change, step, step->source);
}

static struct location location_of(const struct target *target) {
    return (struct location){target->place.folder, target->place.name};
}

static tenon_result need_as_before(const struct target *target, const struct version *version) {
    int error = files_need_version(target->call, location_of(target), version);
    if (error != EAGAIN)
        return files_check(target, "read", error);
    return refuse_changed(target->call, target->sent,
                          !target->place.exists ? ": it is gone"
                          : !version->type      ? ": something else is there now"
                                                : "");
}

static tenon_result check_found(const struct step *step, const struct target *target,
                                const struct target *source) {
    TENON_STEP(need_as_before(target, &step->before));
    if (step->source) {
        TENON_STEP(need_as_before(source, &step->after));
        return files_need_movable(source, target);
    }
    return step->kind == STEP_REMOVE ? files_need_removable(target) : tenon_done();
}

static tenon_result explain(struct change *change, const struct operation *operation,
                            const char *path, int error) {
    static const char *const verbs[] = {[STEP_CREATE] = "create",
                                        [STEP_REPLACE] = "write",
                                        [STEP_OVERWRITE] = "write",
                                        [STEP_REMOVE] = "delete",
                                        [STEP_MOVE] = "move to"};
    tenon_call *call = change->call;
    const char *verb = verbs[operation->step->kind];
    change->error = operation->happened || operation->could_not_keep ? 0 : error;
    if (error && operation->happened)
        return tenon_fail(call, "Cannot finish with '%s': %s. The call may have taken effect.",
                          shown(call, path), strerror(error));
    if (error && operation->could_not_keep)
        return refuse_unkept(change, path, error);
    if (error == EAGAIN)
        return tenon_refuse(call,
                            "'%s' was changed by another program at that moment, and was "
                            "left as that made it. Try again.",
                            shown(call, path));
    if (operation->step->kind == STEP_REMOVE && operation->old->type == TENON_FILE_FOLDER &&
        !files_is_open(&change->journal))
        verb = "finish: some entries may be gone, but not all of";
    return files_check_path(call, verb, path, error);
}

/* Notes a step that has happened: the record's next, or else the inverse of its last. */
static int note(struct change *change, struct record *record, const struct operation *operation) {
    const struct step *step = operation->step;
    struct journal *journal = &change->journal;
    bool forward = record->done < record->count && step == &record->steps[record->done];
    if (forward)
        files_observe_step(operation);
    int error = forward ? files_note_done(journal, record) : files_note_taken_back(journal, record);
    if (!error && files_is_open(journal) && !operation->draft)
        tenon_entry_remove(journal->folder, step->incoming); /* if it was copied, it is spare */
    if (!operation->draft && !operation->bytes) {
        files_seen_forget(change->state->seen, step->path);
        if (step->source)
            files_seen_forget(change->state->seen, step->source);
    }
    return record->count > 1 ? error : 0;
}

enum { REPLAY_SETTLE = 1, REPLAY_CHECK = 2, REPLAY_DO = 4, REPLAY_ALL = 7 };

/* Finds a recorded step's paths anew, and goes through these stages until it has happened. */
static tenon_result replay(struct change *change, struct record *record, struct step *step,
                           int stages) {
    TARGET(target, change->call, step->path);
    TARGET(source, change->call, step->source);
    TENON_STEP(find_recorded(&target, step, is_approved(change, step->path)));
    if (step->source)
        TENON_STEP(find_recorded(&source, step, is_approved(change, step->source)));
    struct operation operation = {.call = stages & REPLAY_SETTLE ? NULL : change->call,
                                  .journal = &change->journal,
                                  .temporary = record->temporary,
                                  .step = step,
                                  .at = location_of(&target),
                                  .source = location_of(&source),
                                  .old = &target.place.info};
    if (stages & REPLAY_SETTLE) {
        TENON_STEP(files_check(&target, "repair", files_settle_step(&operation)));
        tenon_entry_describe(operation.at.folder, operation.at.name, &target.place.info);
    }
    if (!operation.happened && (stages & REPLAY_CHECK))
        TENON_STEP(check_found(step, &target, &source));
    int error = !operation.happened && (stages & REPLAY_DO) ? files_do_step(&operation) : 0;
    int unnoted = operation.happened ? note(change, record, &operation) : 0;
    operation.happened = false; /* since the caller takes it back */
    return explain(change, &operation, step->path, error ? error : unnoted);
}

tenon_result files_check_step(struct change *change, struct step *step) {
    return replay(change, &change->record, step, REPLAY_CHECK);
}

static tenon_result roll_back(struct change *change, struct record *record) {
    while (record->done) {
        struct step inverse = files_inverse_step(&record->steps[record->done - 1]);
        TENON_STEP(replay(change, record, &inverse, REPLAY_ALL));
    }
    return tenon_done();
}

/* Whether a step has a path whose access is in this range. */
static bool has_access(tenon_call *call, const struct record *record, enum tenon_access least,
                       enum tenon_access most) {
    const tenon_folders *folders = tenon_call_folders(call);
    for (const struct step *step = record->steps; step < record->steps + record->count; step++) {
        enum tenon_access to = tenon_folders_access(folders, step->path);
        enum tenon_access from = step->source ? tenon_folders_access(folders, step->source) : to;
        if ((to >= least && to <= most) || (from >= least && from <= most))
            return true;
    }
    return false;
}

bool files_record_is_visible(tenon_call *call, const struct record *record) {
    return !has_access(call, record, TENON_ACCESS_OUTSIDE, TENON_ACCESS_HIDDEN);
}

/* A server that may not write there would take its refusal for a file that has changed. */
static bool may_settle(tenon_call *call, const struct record *record) {
    return files_record_is_visible(call, record) &&
           !has_access(call, record, TENON_ACCESS_READ_ONLY, TENON_ACCESS_READ_ONLY);
}

/* A change that a crash cut short stands if all its steps were done, and is else taken back. */
static void recover(struct change *change, int64_t id) {
    SCOPED(files_free_record) struct loaded_record loaded;
    struct record *record = &loaded.record;
    int error = files_load_record(&change->journal, id, &loaded);
    if (error == ENOENT || error == EINVAL) { /* cut short while it was being recorded */
        files_finish_record(&change->journal, &(struct record){.id = id});
        return;
    }
    if (error || !may_settle(change->call, record) || files_resume_record(&change->journal, record))
        return;
    tenon_result result = tenon_done();
    if (record->done < record->count)
        result = replay(change, record, &record->steps[record->done], REPLAY_SETTLE);
    if (record->done < record->count && result.outcome == TENON_OK)
        result = roll_back(change, record);
    /* Where files have changed since, the steps that were done stand. A failure may pass. */
    if (result.outcome == TENON_OK || (result.outcome == TENON_REFUSED && record->done))
        files_finish_record(&change->journal, record);
    tenon_file_close(&change->journal.record);
}

static tenon_result begin(struct change *change, bool create) {
    const struct files_state *state = change->state;
    struct journal *journal = &change->journal;
    if (!state->undo)
        return tenon_done();
    int error = state->journal_path
                    ? files_open_journal(journal, change->call, state->journal_path, create)
                    : ENOENT;
    if (error == ECANCELED || tenon_is_shortage(error))
        return files_check_path(change->call, "open", "the undo journal", error);
    change->journal_error = error;
    change->recovering = true;
    for (size_t i = error || state->read_only ? 0 : journal->unfinished_count; i--;)
        recover(change, journal->unfinished[i]);
    change->recovering = false;
    return tenon_done();
}

tenon_result files_begin_change(struct change *change) {
    return begin(change, true);
}

tenon_result files_begin_with_journal(struct change *change) {
    const struct files_state *state = change->state;
    if (!state->undo)
        return tenon_refuse(change->call, "No changes are recorded, since the server was started "
                                          "with --no-undo.");
    TENON_STEP(begin(change, false));
    return files_check_path(change->call, "open the undo journal", state->journal_path,
                            change->journal_error == ENOENT ? 0 : change->journal_error);
}

void files_end_change(struct change *change) {
    if (change->record.count) /* done or not, since a full disk lets none succeed */
        files_expire_changes(&change->journal, change->call);
    files_close_journal(&change->journal);
}

/* Returns 0 or an errno. Finish the record in any case. */
static int record_steps(struct change *change, struct step *steps, size_t count) {
    tenon_call *call = change->call;
    struct record *record = &change->record;
    uint64_t unique = uv_hrtime() ^ (uint64_t)uv_os_getpid() << 40;
    record->id = change->journal.next_id;
    record->temporary = tenon_format(call, ".tenon-%016" PRIx64 ".tmp", unique);
    record->steps = steps;
    record->count = count;
    timespec_get(&record->time, TIME_UTC);
    bool named = *record->temporary;
    for (size_t i = 0; i < count; i++) {
        struct step *step = &steps[i];
        step->outgoing = tenon_format(call, "%" PRId64 ".%zu", record->id, i);
        if (!step->incoming)
            step->incoming = tenon_format(call, "%s.new", step->outgoing);
        if (step->kind == STEP_CREATE && step->after.type == TENON_FILE_FOLDER)
            step->after.modified = record->time;
        named &= *step->outgoing && *step->incoming;
    }
    return named ? files_begin_record(&change->journal, record) : ENOMEM;
}

tenon_result files_make_change(struct change *change, struct operation *operation,
                               const struct target *target) {
    struct step *step = operation->step;
    if (!operation->at.name)
        operation->at = location_of(target);
    if (!step->path)
        step->path = target->place.path;
    step->before = files_version_of_info(&target->place.info);
    bool destroys =
        step->before.type && (step->kind != STEP_OVERWRITE || step->offset < step->before.size);
    if (destroys && change->journal_error)
        return refuse_unkept(change, target->sent, change->journal_error);

    int error = record_steps(change, step, 1);
    operation->call = change->call;
    operation->journal = &change->journal;
    operation->temporary = change->record.temporary;
    operation->old = &target->place.info;
    operation->could_not_keep = error;
    if (!error)
        error = files_do_step(operation);
    if (operation->happened)
        note(change, &change->record, operation);
    files_finish_record(&change->journal, &change->record);
    return explain(change, operation, target->sent, error);
}

tenon_result files_replay_steps(struct change *change, struct step *steps, size_t count) {
    struct record *record = &change->record;
    int error = record_steps(change, steps, count);
    tenon_result result = error ? refuse_unkept(change, steps->path, error) : tenon_done();
    while (result.outcome == TENON_OK && record->done < count)
        result = tenon_should_stop(change->call)
                     ? tenon_stopped(change->call)
                     : replay(change, record, &steps[record->done], REPLAY_CHECK | REPLAY_DO);
    if (result.outcome != TENON_OK && roll_back(change, record).outcome != TENON_OK)
        return tenon_fail(change->call,
                          "%s That was part of the way, so it may have taken effect in part. Call "
                          "list_changes, which puts back what it can and shows what stands.",
                          tenon_failure_cause(result));
    files_finish_record(&change->journal, record);
    return result;
}
