#include "step.h"

#include "target.h"

#include <errno.h>
#include <stdio.h>

static struct location in_journal(const struct operation *operation, const char *name) {
    return (struct location){operation->journal->folder, name};
}

static struct location temporary_beside(const struct operation *operation, struct location entry) {
    return (struct location){entry.folder, operation->temporary};
}

static int rename_to(struct location from, struct location to, bool replace) {
    return tenon_entry_rename(from.folder, from.name, to.folder, to.name, replace);
}

/* Takes its name from an entry at once, so that no crash leaves a part of it there. */
static int discard(const struct operation *operation, struct location entry) {
    struct location temporary = temporary_beside(operation, entry);
    int error = rename_to(entry, temporary, false);
    return error == ENOENT ? 0 : error ? error : files_remove_tree(NULL, temporary, true);
}

/* `old` is as for tenon_draft_publish. */
static int copy_file(const tenon_call *call, struct location from, struct location to,
                     const tenon_file_info *old) {
    SCOPED(tenon_file_close) tenon_file source;
    SCOPED(tenon_draft_discard) tenon_draft draft = TENON_NO_DRAFT;
    int error = tenon_entry_open(from.folder, from.name, TENON_OPEN_READ, &source);
    if (!error)
        error = tenon_draft_begin(&draft, to.folder, TENON_OPEN_PRIVATE);
    if (!error)
        error = tenon_file_copy(call, source, 0, draft.file);
    if (!error)
        error = files_copy_metadata(source, (struct location){to.folder, draft.name}, draft.file);
    return error ? error : tenon_draft_publish(&draft, to.name, old);
}

static int copy_whole(const struct operation *operation, struct location from, struct location to) {
    struct location temporary = temporary_beside(operation, to);
    int error = files_copy_tree(operation->call, from, temporary);
    if (!error)
        error = rename_to(temporary, to, false);
    if (error)
        files_remove_tree(NULL, temporary, true);
    return error;
}

/* A tree leaves its name at once, and is then held against the `size` that it had when copied. */
static int remove_copied_tree(const struct operation *operation, struct location from,
                              const struct tree_size *size) {
    struct location temporary = temporary_beside(operation, from);
    int error = rename_to(from, temporary, false);
    if (error)
        return error;
    struct tree_size now;
    error = files_measure_tree(NULL, temporary, &now);
    if (!error &&
        (now.entries != size->entries || files_is_later(now.newest_file, size->newest_file)))
        error = EAGAIN;
    if (error && !rename_to(temporary, from, false))
        return error;
    files_remove_tree(NULL, temporary, true); /* what stays is only a twin of the copy */
    return 0;
}

static int move_by_copy(struct operation *operation, struct location from, struct location to) {
    tenon_file_info info;
    struct tree_size size;
    bool keeping = to.folder == operation->journal->folder;
    int error = tenon_entry_describe(from.folder, from.name, &info);
    bool is_file = info.type == TENON_FILE_REGULAR;
    if (!error)
        error = files_measure_tree(operation->call, from, &size);
    if (!error && keeping && size.bytes > FILES_JOURNAL_BYTES)
        error = EFBIG;
    if (!error)
        error =
            is_file ? copy_file(operation->call, from, to, NULL) : copy_whole(operation, from, to);
    operation->could_not_keep = error && keeping;
    if (error)
        return error;

    error = tenon_folder_sync(to.folder);
    if (!error)
        error = is_file ? tenon_entry_check_unchanged(from.folder, from.name, &info)
                        : remove_copied_tree(operation, from, &size);
    if (!error && is_file)
        error = tenon_entry_remove(from.folder, from.name);
    if (error)
        discard(operation, to);
    return error;
}

/* A folder changes its parent only if it can be written, but an empty one is quickly made anew. */
static int move(struct operation *operation, struct location from, struct location to) {
    int error = rename_to(from, to, false);
    if (error == EXDEV || (error == EACCES && files_is_empty_folder(from)))
        error = move_by_copy(operation, from, to);
    operation->could_not_keep |=
        to.folder == operation->journal->folder && (error == ENOSPC || error == EMLINK);
    operation->happened = !error;
    if (!error)
        error = tenon_folder_sync(to.folder);
    return error ? error : tenon_folder_sync(from.folder);
}

static int make_folders(tenon_file folder, const char *first, const char *rest) {
    SCOPED(tenon_file_close) tenon_file inner = TENON_NO_FILE;
    int error = tenon_entry_make_folder(folder, first, 0);
    if (error || !*rest)
        return error;
    char name[TENON_NAME_MAX];
    size_t size = strcspn(rest, "/");
    if (size >= sizeof name)
        return ENAMETOOLONG;
    (void)snprintf(name, sizeof name, "%.*s", (int)size, rest);
    error = tenon_entry_open(folder, first, TENON_OPEN_FOLDER, &inner);
    if (!error)
        error = make_folders(inner, name, rest + size + (rest[size] == '/'));
    return error ? error : tenon_folder_sync(inner);
}

/* Several folders appear at once, or not at all. */
static int create_folders(const struct operation *operation) {
    struct location at = operation->at, temporary = temporary_beside(operation, at);
    if (!*operation->folders)
        return tenon_entry_make_folder(at.folder, at.name, 0);
    int error = make_folders(at.folder, temporary.name, operation->folders);
    if (!error)
        error = rename_to(temporary, at, false);
    if (error)
        files_remove_tree(NULL, temporary, true);
    return error;
}

/* Leaves the file where it is. */
static int keep_file(struct operation *operation, struct location slot) {
    struct location at = operation->at;
    int error = tenon_entry_hard_link(at.folder, at.name, slot.folder, slot.name);
    if (tenon_is_unsupported(error))
        error = operation->old->size_on_disk > FILES_JOURNAL_BYTES
                    ? EFBIG
                    : copy_file(operation->call, at, slot, NULL);
    if (!error)
        error = files_sync_journal(operation->journal);
    operation->could_not_keep = error && error != ENOENT && error != ETXTBSY;
    return error == ENOENT ? EAGAIN : error;
}

static int bring_back_file(const struct operation *operation) {
    struct location at = operation->at, kept = in_journal(operation, operation->step->incoming);
    int error = tenon_entry_check_unchanged(at.folder, at.name, operation->old);
    if (!error)
        error = rename_to(kept, at, true);
    return error == EXDEV ? copy_file(operation->call, kept, at, operation->old) : error;
}

static int replace(struct operation *operation) {
    struct location slot = in_journal(operation, operation->step->outgoing);
    bool keeping = files_is_open(operation->journal);
    int error = keeping ? keep_file(operation, slot) : 0;
    if (!error)
        error = operation->draft
                    ? tenon_draft_publish(operation->draft, operation->at.name, operation->old)
                    : bring_back_file(operation);
    if (error && keeping)
        tenon_entry_remove(slot.folder, slot.name);
    return error;
}

int files_do_step(struct operation *operation) {
    const struct step *step = operation->step;
    struct location at = operation->at, outgoing = in_journal(operation, step->outgoing);
    bool keeping = files_is_open(operation->journal);

    /* A crash may have left a twin of something under that name. */
    int error = keeping ? discard(operation, outgoing) : 0;
    if (!error && step->kind != STEP_REPLACE && step->kind != STEP_OVERWRITE)
        error = files_sync_journal(operation->journal);
    if ((operation->could_not_keep = error))
        return error;

    switch (step->kind) {
    case STEP_OVERWRITE: return files_overwrite(operation);
    case STEP_MOVE: return move(operation, operation->source, at);
    case STEP_REPLACE: error = replace(operation); break;
    case STEP_REMOVE:
        if (keeping)
            return move(operation, at, outgoing);
        error = files_remove_tree(operation->call, at, false);
        break;
    case STEP_CREATE:
        if (!operation->draft && !operation->folders)
            return move(operation, in_journal(operation, step->incoming), at);
        error = operation->draft ? tenon_draft_publish(operation->draft, at.name, NULL)
                                 : create_folders(operation);
        break;
    }
    operation->happened = !error;
    return error ? error : tenon_folder_sync(at.folder);
}

/* How two names stand to each other, after a move or a copy between them was cut short. */
struct pair {
    bool has_from, has_to, are_twins;
};

static int compare(struct location from, struct location to, struct pair *pair) {
    tenon_file_info one, other;
    int error = tenon_entry_describe(from.folder, from.name, &one);
    if (!error || error == ENOENT)
        error = tenon_entry_describe(to.folder, to.name, &other);
    if (error && error != ENOENT)
        return error;
    *pair = (struct pair){.has_from = one.type, .has_to = other.type};
    if (!one.type || one.type != other.type || files_is_later(one.modified, other.modified) ||
        files_is_later(other.modified, one.modified))
        return 0;

    struct version version;
    struct tree_size size;
    error = files_version_of_entry(from, FILES_MAX_HASHED, &version);
    if (!error && one.type == TENON_FILE_FOLDER && !(error = files_measure_tree(NULL, from, &size)))
        version =
            (struct version){one.type, size.entries,
                             .modified = size.newest_file.tv_sec ? size.newest_file : one.modified};
    if (!error)
        error = files_need_version(NULL, to, &version);
    pair->are_twins = !error;
    return error == EAGAIN ? 0 : error;
}

int files_settle_step(struct operation *operation) {
    const struct step *step = operation->step;
    if (step->kind == STEP_OVERWRITE)
        return files_settle_overwrite(operation);
    bool takes_away = step->kind == STEP_REMOVE || step->kind == STEP_REPLACE;
    struct location from = step->kind == STEP_MOVE ? operation->source
                           : takes_away            ? operation->at
                                                   : in_journal(operation, step->incoming);
    struct location to = takes_away ? in_journal(operation, step->outgoing) : operation->at;

    const struct location ends[] = {from, to};
    for (size_t i = 0; i < TENON_COUNT(ends); i++) {
        files_remove_tree(NULL, temporary_beside(operation, ends[i]), true);
        tenon_draft_sweep(ends[i].folder);
    }
    struct pair pair = {0};
    int error = compare(from, to, &pair);
    if (error || !pair.are_twins) {
        operation->happened = pair.has_to && (takes_away || !pair.has_from);
        return error;
    }
    /* The twin that is in the journal goes, or else the newer one. */
    operation->happened = step->kind == STEP_CREATE;
    return discard(operation, operation->happened ? from : to);
}

/* What was meant to be there stands if something else is, so that another's change shows. */
void files_observe_step(const struct operation *operation) {
    struct step *step = operation->step;
    struct version *after = &step->after, now;
    if (after->type != TENON_FILE_REGULAR && after->type != TENON_FILE_LINK)
        return;
    bool in_passing = step->kind == STEP_MOVE || step->offset;
    size_t max_hashed = *after->hash ? 0
                        : in_passing ? FILES_MAX_HASHED_IN_PASSING
                                     : FILES_MAX_HASHED;
    if (files_version_of_entry(operation->at, max_hashed, &now) || now.type != after->type)
        return;
    if (now.size == after->size)
        after->modified = now.modified;
    if (!*after->hash && (now.size == after->size || step->kind != STEP_OVERWRITE))
        *after = now;
}

struct step files_inverse_step(const struct step *step) {
    return (struct step){.kind = step->kind == STEP_CREATE   ? STEP_REMOVE
                                 : step->kind == STEP_REMOVE ? STEP_CREATE
                                                             : step->kind,
                         .path = step->source ? step->source : step->path,
                         .source = step->source ? step->path : NULL,
                         .offset = step->offset,
                         .before = step->source ? step->before : step->after,
                         .after = step->source ? step->after : step->before,
                         .outgoing = step->incoming,
                         .incoming = step->outgoing};
}
