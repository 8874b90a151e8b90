/* move.c - moving, copying and deleting. Nothing here ever replaces an entry. */
#include "io.h"
#include "parameters.h"
#include "save.h"
#include "system.h"
#include "walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

TENON_STRUCT(files_delete_args,
    required(path, cstring, "What to delete"),
    defaulted(recursive, boolean, false, "Delete a directory with everything in it"));

static tenon_result find_vacant(struct target *destination, const struct target *source) {
    TENON_STEP(files_find(destination, TENON_FIND_WRITABLE | TENON_FIND_LINK | TENON_FIND_NEW));
    if (!destination->place.exists)
        return S_ISDIR(source->place.status.st_mode) ? tenon_done()
                                                     : files_need_file_name(destination);

    /* Two spellings can mean one entry, and the advice below would then have it deleted. */
    const struct stat *one = &source->place.status, *other = &destination->place.status;
    if (one->st_dev == other->st_dev && one->st_ino == other->st_ino)
        return files_refuse(destination,
                            "already exists: it is the source itself, so do not delete it. To "
                            "change only how a name is spelt, move it to a third name first.");
    return files_refuse(destination, "already exists, and is never replaced. %s",
                        S_ISDIR(destination->place.status.st_mode)
                            ? "To put something in a directory, add its name to the destination."
                            : "Choose another destination, or delete this one first.");
}

static tenon_result refuse_hidden(const struct target *target) {
    return tenon_refuse(target->call,
                        "Access denied: '%s' holds, or would hold, an entry that the server's "
                        "settings hide. Work on the entries in it one by one.",
                        tenon_excerpt(target->call, tenon_string_of(target->sent)));
}

/* Finds an entry that is to leave its place. */
static tenon_result find_removable(struct target *target) {
    TENON_STEP(files_find(target, TENON_FIND_WRITABLE | TENON_FIND_LINK));
    if (tenon_place_holds_allowed(&target->place))
        return files_refuse(target, "is an allowed directory, or holds one, so it is never moved "
                                    "or deleted. Work on the entries in it instead.");
    return tenon_place_holds_hidden_file(&target->place) ? refuse_hidden(target) : tenon_done();
}

/* Refuses a folder with an entry that is hidden, or that would be hidden at `destination`. */
static tenon_result need_nothing_hidden(const struct target *target,
                                        const struct target *destination) {
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, target, WALK_HIDDEN | WALK_STRICT));
    while (files_walk_on(&walk)) {
        if (walk.hidden)
            return refuse_hidden(target);
        if (destination) {
            char moved[sizeof walk.path + TENON_PATH_MAX];
            (void)snprintf(moved, sizeof moved, "%s/%s", destination->place.path,
                           files_walk_relative(&walk).data);
            if (tenon_place_hides(&destination->place, walk.folder, moved, 0))
                return refuse_hidden(destination);
        }
        files_walk_in(&walk);
    }
    return files_walk_outcome(&walk);
}

static bool is_all_zero(const tenon_buffer *chunk) {
    return !chunk->data[0] && !memcmp(chunk->data, chunk->data + 1, chunk->size - 1);
}

/* Runs of zeros become holes, so that a sparse file does not fill the disk. */
static int copy_content(const struct target *source, int to) {
    SCOPED(tenon_buffer_free) tenon_buffer chunk = {0};
    for (off_t at = 0;; at += FILES_CHUNK) {
        chunk.size = 0;
        int error = tenon_should_stop(source->call)
                        ? ECANCELED
                        : files_read_at(source->file, at, FILES_CHUNK, &chunk);
        bool last = chunk.size < FILES_CHUNK;
        if (!error && (last || !is_all_zero(&chunk)))
            error = files_write_at(to, at, (tenon_string){chunk.data, chunk.size});
        if (!error && !chunk.size && ftruncate(to, at) < 0)
            error = errno;
        if (error || last)
            return error;
    }
}

static int draft_copy(const struct target *source, struct draft *draft) {
    int error = files_begin_draft(draft, 0600);
    if (!error)
        error = copy_content(source, draft->file);
    /* A disk that has no permissions, such as FAT, may refuse them. */
    if (!error && fchmod(draft->file, source->place.status.st_mode & 0777) < 0 &&
        !files_is_unsupported(errno))
        error = errno;
    return error;
}

static tenon_result files_copy(tenon_call *call, const struct files_transfer_args *args) {
    tenon_result success =
        files_success(call, "Successfully copied %s to %s", args->source, args->destination);
    TENON_STEP(success);
    TARGET(source, call, args->source);
    TARGET(destination, call, args->destination);
    TENON_STEP(files_find_to_read(&source));
    TENON_STEP(find_vacant(&destination, &source));

    DRAFT(draft, &destination.place);
    TENON_STEP(files_check(&destination, "copy to", draft_copy(&source, &draft)));
    TENON_STEP(files_check(&destination, "copy to", files_publish(&draft, false)));
    return success;
}

TENON_EXTERN_TOOL(files_copy, (writes, takes(files_transfer_args)),
    "Copies one file, text or binary. Never replaces anything: it fails if the destination exists.",
    .key = "copy_file", .title = "Copy a file", .additive = true);

static int sync_folder(const tenon_place *place) {
    SCOPED(files_close_descriptor)
    int folder = openat(place->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder >= 0 ? files_sync(folder) : errno == EACCES ? 0 : errno;
}

/* As with mv, the copy keeps what the other disk can hold. It is on disk before the source goes. */
static tenon_result move_by_copy(struct target *source, const struct target *destination) {
    const tenon_place *from = &source->place, *to = &destination->place;
    if (!S_ISREG(from->status.st_mode))
        return files_refuse(source,
                            "is on another file system than the destination, and only a "
                            "regular file can move between two. Move its files one by one.");
    TENON_STEP(files_open(source, TENON_OPEN_READ));

    DRAFT(draft, to);
    int error = draft_copy(source, &draft);
    if (!error &&
        files_is_unsupported(error = files_dress_draft(&draft, source->file, &from->status)))
        error = 0;
    if (!error && files_is_unsupported(error = files_copy_times(&from->status, draft.file)))
        error = 0;
    if (!error)
        error = files_sync(draft.file);
    if (!error)
        error = files_publish(&draft, false);
    TENON_STEP(files_check(destination, "move to", error));

    error = sync_folder(to);
    if (!error && unlinkat(from->folder, from->name, 0) < 0)
        error = errno;
    if (error)
        unlinkat(to->folder, to->name, 0);
    return files_check(source, "move", error);
}

static tenon_result files_move(tenon_call *call, const struct files_transfer_args *args) {
    tenon_result success =
        files_success(call, "Successfully moved %s to %s", args->source, args->destination);
    TENON_STEP(success);
    TARGET(source, call, args->source);
    TARGET(destination, call, args->destination);
    TENON_STEP(find_removable(&source));
    TENON_STEP(find_vacant(&destination, &source));

    const tenon_place *from = &source.place, *to = &destination.place;
    size_t size = strlen(from->path);
    if (!strncmp(to->path, from->path, size) && to->path[size] == '/')
        return files_refuse(&source, "cannot be moved into itself. Choose another destination.");
    if (tenon_place_holds_hidden_file(to))
        return refuse_hidden(&destination);
    if (S_ISDIR(from->status.st_mode) && tenon_folders_hide_by_glob(tenon_call_folders(call)))
        TENON_STEP(need_nothing_hidden(&source, &destination));

    int error = files_rename_new(from->folder, from->name, to->folder, to->name);
    TENON_STEP(error == EXDEV ? move_by_copy(&source, &destination)
                              : files_check(&source, "move", error));
    return success;
}

TENON_EXTERN_TOOL(files_move, (writes, takes(files_transfer_args)),
    "Moves or renames a file or directory. Never replaces anything: it fails if the destination "
    "exists.",
    .key = "move_file", .title = "Move or rename");

static tenon_result delete_contents(const struct target *target) {
    TENON_STEP(need_nothing_hidden(target, NULL));
    WALK(walk);
    TENON_STEP(files_begin_walk(&walk, target, WALK_LEAVING | WALK_STRICT));
    while (files_walk_on(&walk)) {
        if (files_walk_in(&walk) || walk.error)
            continue;
        if (unlinkat(walk.folder, walk.name, walk.leaving ? AT_REMOVEDIR : 0) < 0 &&
            errno != ENOENT)
            return files_check_path(target->call, "finish: some entries may be gone, but not",
                                    walk.path, errno);
    }
    return files_walk_outcome(&walk);
}

static tenon_result files_delete(tenon_call *call, const struct files_delete_args *args) {
    tenon_result success = files_success(call, "Successfully deleted %s", args->path);
    TENON_STEP(success);
    TARGET(target, call, args->path);
    TENON_STEP(find_removable(&target));

    const tenon_place *place = &target.place;
    int kind = S_ISDIR(place->status.st_mode) ? AT_REMOVEDIR : 0;
    int error = unlinkat(place->folder, place->name, kind) ? errno : 0;
    if (error == ENOTEMPTY || error == EEXIST) {
        if (!args->recursive)
            return files_refuse(&target, "is a directory that is not empty. To delete it with "
                                         "everything in it, set recursive to true.");
        TENON_STEP(delete_contents(&target));
        error = unlinkat(place->folder, place->name, kind) ? errno : 0;
    }
    TENON_STEP(files_check(&target, "delete", error));
    return success;
}

TENON_EXTERN_TOOL(files_delete, (writes, takes(files_delete_args)),
    "Deletes a file, a symbolic link or an empty directory for good; there is no trash. A "
    "directory that has entries needs recursive.",
    .key = "delete_file", .title = "Delete a file or directory", .idempotent = true);
