/* overwrite.c - changing a file where it lies: appending, or writing one that must keep its inode.
 *
 * This is the one kind of step that others can see half done. So both the old bytes and the new
 * wait in the journal, and a file that is a mixture of the two is known to be tenon's doing.
 */
#include "step.h"

#include "target.h"

#include <errno.h>

/* The file, and its bytes from the step's offset on. */
struct overwrite {
    tenon_file file;
    tenon_buffer old, fresh;
};

#define OVERWRITE(name) SCOPED(release) struct overwrite name = {.file = TENON_NO_FILE}

static void release(struct overwrite *overwrite) {
    tenon_file_close(&overwrite->file);
    tenon_buffer_free(&overwrite->old);
    tenon_buffer_free(&overwrite->fresh);
}

static tenon_string bytes_in(const tenon_buffer *buffer) {
    return (tenon_string){buffer->data ? buffer->data : "", buffer->size};
}

/* No bytes need no file. */
static int keep_bytes(const struct journal *journal, const char *name, tenon_string bytes,
                      bool durably) {
    if (!bytes.size)
        return 0;
    SCOPED(tenon_file_close) tenon_file file;
    int error = tenon_entry_open(journal->folder, name,
                                 TENON_OPEN_WRITE | TENON_OPEN_CREATE | TENON_OPEN_PRIVATE, &file);
    if (!error)
        error = tenon_file_write(file, 0, bytes);
    return error || !durably || tenon_file_sync(file) ? error : errno;
}

/* Fails with ENOENT unless all of them are there. */
static int load_bytes(const struct journal *journal, const char *name, int64_t size,
                      tenon_buffer *bytes) {
    if (size <= 0 || size > FILES_MAX_OVERWRITTEN)
        return size ? ENOENT : 0;
    SCOPED(tenon_file_close) tenon_file file;
    int error = tenon_entry_open(journal->folder, name, TENON_OPEN_READ, &file);
    if (!error)
        error = tenon_file_read(file, 0, (size_t)size, bytes);
    return error || bytes->size == (size_t)size ? error : ENOENT;
}

/* The part that needs new space goes first, so a full disk shows before any old byte is touched.
 * Cutting the file short goes last. */
static int put_bytes(tenon_file file, int64_t offset, size_t old_size, tenon_string bytes) {
    size_t shared = old_size < bytes.size ? old_size : bytes.size;
    int error = tenon_file_write(file, old_size ? offset + (int64_t)shared : TENON_AT_POSITION,
                                 (tenon_string){bytes.data + shared, bytes.size - shared});
    if (!error)
        error = tenon_file_write(file, offset, (tenon_string){bytes.data, shared});
    if (!error && old_size > bytes.size)
        error = tenon_file_resize(file, offset + (int64_t)bytes.size);
    return error || tenon_file_sync(file) ? error : errno;
}

static int open_file(const struct operation *operation, int flags, tenon_file *file) {
    return tenon_entry_open(operation->at.folder, operation->at.name, flags, file);
}

/* Only its owner can, and anyone else has the next best. */
static void set_modified(const struct operation *operation, struct timespec modified) {
    tenon_file_info info;
    if (!modified.tv_sec || tenon_entry_describe(operation->at.folder, operation->at.name, &info))
        return;
    info.modified = modified;
    tenon_entry_set_times(operation->at.folder, operation->at.name, &info);
}

/* Puts the old bytes back, unless the file has others than the old and the new, as when a log has
 * grown meanwhile. Then the step counts as done, which keeps the old ones in the journal. */
static int repair(struct operation *operation, tenon_string old, tenon_string fresh) {
    const struct step *step = operation->step;
    OVERWRITE(now);
    operation->happened = true;
    size_t most = old.size > fresh.size ? old.size : fresh.size;
    int error = open_file(operation, TENON_OPEN_READ | TENON_OPEN_WRITE, &now.file);
    if (!error)
        error = tenon_file_read(now.file, step->offset, most + 1, &now.old);
    tenon_string mixture = bytes_in(&now.old);
    if (error || mixture.size < old.size + fresh.size - most)
        return error;
    for (size_t i = 0; i < mixture.size; i++)
        if ((i >= old.size || mixture.data[i] != old.data[i]) &&
            (i >= fresh.size || mixture.data[i] != fresh.data[i]))
            return 0;

    if (!tenon_string_equal(mixture, old)) {
        error = tenon_file_write(now.file, step->offset, old);
        if (!error)
            error = tenon_file_resize(now.file, step->offset + (int64_t)old.size);
    }
    set_modified(operation, step->before.modified);
    operation->happened = error;
    return error;
}

/* What an undo was to bring back stays, for the next try. */
static void drop_bytes(const struct operation *operation, bool incoming_too) {
    if (operation->happened || !files_is_open(operation->journal))
        return;
    tenon_entry_remove(operation->journal->folder, operation->step->outgoing);
    if (incoming_too)
        tenon_entry_remove(operation->journal->folder, operation->step->incoming);
}

static int keep_both(const struct operation *operation, tenon_string old, tenon_string fresh) {
    struct journal *journal = operation->journal;
    if (!files_is_open(journal))
        return 0;
    /* An append that a power cut tears has harmed no old byte, so it needs no repair. */
    int error =
        operation->bytes ? keep_bytes(journal, operation->step->incoming, fresh, old.size > 0) : 0;
    if (!error)
        error = keep_bytes(journal, operation->step->outgoing, old, true);
    return error ? error : files_sync_journal(journal);
}

int files_overwrite(struct operation *operation) {
    const struct step *step = operation->step;
    int64_t old_size = step->before.size - step->offset;
    OVERWRITE(overwrite);
    int error =
        open_file(operation, old_size ? TENON_OPEN_WRITE : TENON_OPEN_APPEND, &overwrite.file);
    if (!error && !operation->bytes)
        error = load_bytes(operation->journal, step->incoming, step->after.size - step->offset,
                           &overwrite.fresh);
    if (error)
        return error;

    SCOPED(tenon_file_close) tenon_file readable = TENON_NO_FILE;
    if (old_size)
        error = old_size > FILES_MAX_OVERWRITTEN ? EFBIG
                                                 : open_file(operation, TENON_OPEN_READ, &readable);
    if (!error && old_size)
        error = tenon_file_read(readable, step->offset, (size_t)old_size, &overwrite.old);
    if (!files_is_open(operation->journal) && (error == EFBIG || error == EACCES))
        error = 0; /* then a failure cannot be repaired */
    tenon_string old = bytes_in(&overwrite.old),
                 fresh = operation->bytes ? *operation->bytes : bytes_in(&overwrite.fresh);
    if (!error)
        error = keep_both(operation, old, fresh);
    operation->could_not_keep = error;

    /* An append is right whatever else has been added. */
    tenon_file_info now;
    if (!error)
        error = tenon_file_describe(overwrite.file, &now);
    if (!error && !(old_size ? tenon_file_is_unchanged(operation->old, &now)
                             : tenon_file_id_equal(operation->old->id, now.id)))
        error = EAGAIN;
    if (!error) {
        error = put_bytes(overwrite.file, step->offset, (size_t)old_size, fresh);
        operation->happened = true;
        if (error && old.size == (size_t)old_size)
            repair(operation, old, fresh); /* the first cause is still the one to report */
        if (now.mode & 06000)
            tenon_file_set_mode(overwrite.file, now.mode); /* writing clears the set-id bits */
    }
    if (!error && !operation->bytes)
        set_modified(operation, step->after.modified);
    drop_bytes(operation, operation->bytes);
    return error;
}

int files_settle_overwrite(struct operation *operation) {
    const struct step *step = operation->step;
    const struct journal *journal = operation->journal;
    OVERWRITE(kept);
    int error = load_bytes(journal, step->outgoing, step->before.size - step->offset, &kept.old);
    bool has_old = !error;
    if (!error)
        error = load_bytes(journal, step->incoming, step->after.size - step->offset, &kept.fresh);
    if (error) { /* It had not begun; or a power cut took the bytes to append. */
        operation->happened = has_old && kept.old.size;
        return error == ENOENT ? 0 : error;
    }

    SCOPED(tenon_buffer_free) tenon_buffer now = {0};
    error = open_file(operation, TENON_OPEN_READ, &kept.file);
    if (!error)
        error = tenon_file_read(kept.file, step->offset, kept.fresh.size + 1, &now);
    operation->happened = true;
    if (!error && tenon_string_equal(bytes_in(&now), bytes_in(&kept.fresh)))
        set_modified(operation, step->after.modified);
    else if (!error)
        error = repair(operation, bytes_in(&kept.old), bytes_in(&kept.fresh));
    drop_bytes(operation, false);
    return tenon_is_shortage(error) ? error : 0;
}
