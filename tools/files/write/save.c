#include "save.h"

#include "io.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

int files_begin_draft(struct draft *draft, mode_t mode) {
    uint64_t unique;
    if (getentropy(&unique, sizeof unique) < 0)
        return errno;
    (void)snprintf(draft->name, sizeof draft->name, ".tenon-%016" PRIx64 ".tmp", unique);
    draft->file =
        openat(draft->place->folder, draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (draft->file >= 0)
        return 0;
    draft->name[0] = '\0';
    return errno;
}

int files_dress_draft(const struct draft *draft, int model, const struct stat *status) {
    struct stat own;
    if (fstat(draft->file, &own) < 0)
        return errno;
    if ((own.st_uid != status->st_uid || own.st_gid != status->st_gid) &&
        fchown(draft->file, status->st_uid, status->st_gid) < 0)
        return errno;
    int error = files_copy_attributes(model, draft->file);
    if (error)
        return error;

    /* Last, since writing and changing the owner both clear the set-id bits. The kernel may also
     * drop one in silence. */
    if (fchmod(draft->file, status->st_mode & 07777) < 0 || fstat(draft->file, &own) < 0)
        return errno;
    return own.st_mode == status->st_mode ? 0 : EPERM;
}

int files_publish(struct draft *draft, bool replace) {
    const tenon_place *place = draft->place;
    int error = close(draft->file) ? errno : 0; /* NFS reports a full disk only now */
    draft->file = -1;
    if (!error && replace)
        error = renameat(place->folder, draft->name, place->folder, place->name) ? errno : 0;
    else if (!error)
        error = files_rename_new(place->folder, draft->name, place->folder, place->name);
    if (!error)
        draft->name[0] = '\0';
    return error;
}

void files_discard(struct draft *draft) {
    files_close_descriptor(&draft->file);
    if (draft->name[0])
        unlinkat(draft->place->folder, draft->name, 0);
}

bool files_is_unsupported(int error) {
    /* EINVAL is an owner that has no number in this namespace; EBUSY a file that is mounted. */
    return error == EACCES || error == EPERM || error == ENOTSUP || error == ENOSYS ||
           error == EINVAL || error == EROFS || error == EBUSY || error == EXDEV;
}

static int create(const tenon_place *place, tenon_string content) {
    DRAFT(draft, place);
    int error = files_begin_draft(&draft, 0666);
    if (!error)
        error = files_write_at(draft.file, 0, content);
    return error ? error : files_publish(&draft, false);
}

static int replace(const struct target *old, tenon_string content) {
    DRAFT(draft, &old->place);
    int error = files_begin_draft(&draft, 0600);
    if (!error)
        error = files_write_at(draft.file, 0, content);
    if (!error)
        error = files_dress_draft(&draft, old->file, &old->place.status);
    if (!error)
        error = files_sync(draft.file);
    return error ? error : files_publish(&draft, true);
}

/* The part that needs new space goes first, so a full disk shows before any old byte is touched.
 * Cutting the file short goes last, as only that cannot be undone. */
static int overwrite(const struct target *old, tenon_string content) {
    const struct stat *status = &old->place.status;
    size_t shared =
        (uintmax_t)status->st_size < content.size ? (size_t)status->st_size : content.size;
    SCOPED(tenon_buffer_free) tenon_buffer backup = {0};
    int error = files_read_at(old->file, 0, shared, &backup);
    if (error && error != EBADF) /* which is a file that may be written but not read */
        return error;

    error = files_write_at(old->file, (off_t)shared,
                           (tenon_string){content.data + shared, content.size - shared});
    bool touched = !error;
    if (!error)
        error = files_write_at(old->file, 0, (tenon_string){content.data, shared});
    if (!error)
        error = files_sync(old->file);
    if (!error && ftruncate(old->file, (off_t)content.size) < 0)
        error = errno;

    /* If undoing fails too, the first cause is still the one to report. */
    if (error && touched)
        files_write_at(old->file, 0, (tenon_string){backup.data, backup.size});
    if (error && shared < content.size && ftruncate(old->file, status->st_size) < 0)
        return error;
    if (status->st_mode & (S_ISUID | S_ISGID))
        fchmod(old->file, status->st_mode & 07777); /* only its owner can, and need */
    return error;
}

/* Opening to write asks the kernel whether this user may. A running program refuses only because
 * it is busy, and can still be replaced. */
static tenon_result open_old(struct target *target) {
    tenon_place *place = &target->place;
    TENON_STEP(files_need_regular(target));
    files_close_descriptor(&target->file);
    target->file = tenon_place_open(place, place->folder, place->name, O_RDWR, &place->status);
    if (target->file >= 0)
        return files_need_regular(target);
    return files_open(target,
                      errno == ETXTBSY && place->status.st_nlink == 1 ? TENON_OPEN_READ : TENON_OPEN_WRITE);
}

tenon_result files_save(struct target *target, tenon_string content) {
    if (!target->place.exists)
        return files_check(target, "write", create(&target->place, content));

    TENON_STEP(open_old(target));
    int error = target->place.status.st_nlink > 1 ? ENOTSUP : replace(target, content);
    if (files_is_unsupported(error))
        error = overwrite(target, content);
    return files_check(target, "write", error);
}
