#include "rewrite.h"

#include "journal/change.h"
#include "journal/difference.h"

#include <errno.h>

/* Another server holds a file for milliseconds; a program that holds it longer means to. */
enum { MAX_ATTEMPTS = 8, LOCK_SECONDS = 10 };

/* The file's own lock keeps out servers that have another journal, or none, under any of its
 * names. By the time that it is free the name may mean a newer file, and `*again` says so. */
static tenon_result open_and_lock(struct target *target, bool *again) {
    tenon_place *place = &target->place;
    TENON_STEP(files_need_regular(target));
    int error = 0;
    /* NFS locks only what is open to write; and a file may be for writing only. */
    const int ways[] = {TENON_OPEN_READ, TENON_OPEN_READ | TENON_OPEN_WRITE};
    for (size_t i = 0; i < TENON_COUNT(ways) && (!i || error == EBADF); i++) {
        tenon_file_close(&target->file);
        error = tenon_place_open_entry(place, place->folder, place->name, ways[i], &target->file,
                                       &place->info);
        if (!error)
            error = files_wait_for_lock(target->call, target->file, LOCK_SECONDS);
    }
    if (error == EAGAIN)
        return files_refuse(target,
                            "is locked by another program. Try again once that has let go.");
    if ((*again = error == ENOENT))
        return tenon_done();
    TENON_STEP(files_check(target, "read", tenon_is_unsupported(error) ? 0 : error));

    tenon_file_id opened = place->info.id;
    error = tenon_entry_describe(place->folder, place->name, &place->info);
    *again = error == ENOENT || !tenon_file_id_equal(opened, place->info.id);
    TENON_STEP(files_check(target, "read", error == ENOENT ? 0 : error));
    return *again ? tenon_done() : files_need_regular(target);
}

/* Opening to write asks the system whether this user may. */
static int begin_draft(const struct target *target, tenon_string bytes, tenon_draft *draft) {
    const tenon_place *place = &target->place;
    SCOPED(tenon_file_close) tenon_file writable = TENON_NO_FILE;
    int error = place->exists
                    ? tenon_entry_open(place->folder, place->name, TENON_OPEN_WRITE, &writable)
                    : 0;
    if (!error)
        error = tenon_draft_begin(draft, place->folder, place->exists ? TENON_OPEN_PRIVATE : 0);
    if (!error)
        error = tenon_file_write(draft->file, 0, bytes);
    if (!error && place->exists)
        error = tenon_file_copy_metadata(writable, draft->file,
                                         TENON_COPY_OWNER | TENON_COPY_PERMISSIONS |
                                             TENON_COPY_ATTRIBUTES);
    if (!error)
        tenon_file_start_sync(draft->file);
    return error;
}

static tenon_result replace(struct change *change, const struct target *target, struct step *step,
                            tenon_string bytes) {
    SCOPED(tenon_draft_discard) tenon_draft draft = TENON_NO_DRAFT;
    change->error = begin_draft(target, bytes, &draft);
    TENON_STEP(files_check(target, "write", change->error));
    step->kind = target->place.exists ? STEP_REPLACE : STEP_CREATE;
    return files_make_change(change, &(struct operation){.step = step, .draft = &draft}, target);
}

static tenon_result overwrite(struct change *change, const struct target *target, struct step *step,
                              tenon_string bytes) {
    tenon_draft_sweep(target->place.folder);
    step->kind = STEP_OVERWRITE;
    return files_make_change(change, &(struct operation){.step = step, .bytes = &bytes}, target);
}

static tenon_result append(struct change *change, const struct target *target, tenon_string bytes) {
    tenon_call *call = target->call;
    int64_t size = target->place.info.size;
    struct step step = {.offset = size,
                        .after = {TENON_FILE_REGULAR, .size = size + (int64_t)bytes.size}};
    if (files_is_open(&change->journal)) {
        /* Of a large file, the diff has only what is added. */
        tenon_string old = files_load_to_compare(call, target->file, FILES_MAX_HASHED_IN_PASSING);
        tenon_buffer *both = tenon_call_buffer(call);
        tenon_buffer_append(both, old.data, old.size);
        tenon_buffer_append(both, bytes.data, bytes.size);
        step.diff = files_difference(target, old.data ? old : tenon_string_of(""),
                                     tenon_buffer_string(both));
    }
    return overwrite(change, target, &step, bytes);
}

/* A save within one tick of the clock leaves a file's size and time as they were. */
static int need_original(const struct target *target, tenon_string original) {
    SCOPED(tenon_buffer_free) tenon_buffer chunk = {0};
    enum { CHUNK = 128 << 10 };
    for (size_t at = 0; original.data && at <= original.size; at += CHUNK) {
        size_t size = original.size - at < CHUNK ? original.size - at : CHUNK;
        chunk.size = 0;
        int error = tenon_file_read(target->file, (int64_t)at, size + (size < CHUNK), &chunk);
        if (error || chunk.size != size || memcmp(chunk.data, original.data + at, size) != 0)
            return error ? error : EAGAIN;
    }
    return 0;
}

/* Where a rename would lose something or is impossible, the file is written where it lies. */
static tenon_result commit(struct change *change, const struct target *target,
                           const struct rewrite *rewrite) {
    tenon_call *call = target->call;
    const tenon_place *place = &target->place;
    if (rewrite->kind == REWRITE_APPEND && place->exists)
        return append(change, target, rewrite->bytes);

    struct step step = {.after = {TENON_FILE_REGULAR, .size = (int64_t)rewrite->bytes.size}};
    if (files_is_open(&change->journal)) {
        tenon_string old = !place->exists ? tenon_string_of("")
                           : rewrite->original.data
                               ? rewrite->original
                               : files_load_to_compare(call, target->file, FILES_MAX_COMPARED);
        step.diff = files_difference(target, old, rewrite->bytes);
        step.after = files_version_of_bytes(rewrite->bytes);
    }
    change->error = place->exists ? need_original(target, rewrite->original) : 0;
    TENON_STEP(files_check(target, "read", change->error));
    if (place->info.links <= 1) {
        tenon_result replaced = replace(change, target, &step, rewrite->bytes);
        /* On Windows a program that has a file open may allow writes, and yet no rename. */
        if (!place->exists || !(tenon_is_unsupported(change->error) || change->error == ETXTBSY))
            return replaced;
    }
    return overwrite(change, target, &step, rewrite->bytes);
}

static tenon_result attempt(struct change *change, struct target *target, int flags,
                            files_plan *plan, void *context) {
    tenon_place *place = &target->place;
    for (bool again = true; again;) {
        if (tenon_should_stop(target->call))
            return tenon_stopped(target->call);
        files_close(target);
        TENON_STEP(files_find(target, TENON_FIND_WRITABLE | flags));
        TENON_STEP(files_need_file_name(target));
        if ((again = place->exists))
            TENON_STEP(open_and_lock(target, &again));
    }
    if (target->file == TENON_NO_FILE && place->exists && !(flags & TENON_FIND_NEW))
        return files_check(target, "read", EACCES);

    struct rewrite rewrite = {0};
    tenon_result answer = plan(target, context, &rewrite);
    if (answer.outcome != TENON_OK || rewrite.kind == REWRITE_NOTHING)
        return answer;
    TENON_STEP(commit(change, target, &rewrite));
    tenon_entry_describe(place->folder, place->name, &place->info); /* or it is known as gone */
    return answer;
}

tenon_result files_rewrite(struct files_state *state, const char *action, struct target *target,
                           int flags, files_plan *plan, void *context) {
    CHANGE(change, target->call, state, action);
    TENON_STEP(files_begin_change(&change));
    for (int attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
        change.error = 0;
        tenon_result result = attempt(&change, target, flags, plan, context);
        if (change.error != EAGAIN && change.error != EEXIST)
            return result;
    }
    return files_refuse(target, "changed again each time that it was about to be written, so it "
                                "was left as another program has it. Try again when that rests.");
}
