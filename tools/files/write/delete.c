/* delete.c - delete_file. */
#include "answer.h"
#include "journal/change.h"
#include "journal/difference.h"
#include "protect.h"

TENON_STRUCT(files_delete_args,
    required(path, cstring, "What to delete"),
    defaulted(recursive, boolean, false, "Delete a directory with everything in it"));

static tenon_result check_folder(const struct target *target, bool recursive) {
    const tenon_place *place = &target->place;
    if (!recursive && !files_is_empty_folder((struct location){place->folder, place->name}))
        return files_refuse(target, "is a directory that is not empty. To delete it with "
                                    "everything in it, set recursive to true.");
    bool holds_mount = false;
    TENON_STEP(files_check(target, "look for mounts in",
                           recursive ? tenon_folder_holds_mount(place->path, &holds_mount) : 0));
    return !holds_mount ? tenon_done()
                        : files_refuse(target, "has another file system mounted in it, which a "
                                               "delete never enters. Delete its other entries.");
}

static tenon_string removed_lines(const struct target *target) {
    const tenon_place *place = &target->place;
    SCOPED(tenon_file_close) tenon_file file;
    tenon_file_info info;
    tenon_place_open_entry(place, place->folder, place->name, TENON_OPEN_READ, &file, &info);
    tenon_string old = files_load_to_compare(target->call, file, FILES_MAX_HASHED_IN_PASSING);
    return files_difference(target, old, tenon_string_of(""));
}

static tenon_result files_delete(tenon_call *call, struct files_state *state,
                                 const struct files_delete_args *args) {
    CHANGE(change, call, state, "delete_file");
    TENON_STEP(files_begin_change(&change));
    TARGET(target, call, args->path);
    target.verb = "delete";
    TENON_STEP(files_find(&target, TENON_FIND_WRITABLE | TENON_FIND_LINK));
    TENON_STEP(files_need_removable(&target));
    if (target.place.info.type == TENON_FILE_FOLDER)
        TENON_STEP(check_folder(&target, args->recursive));

    struct step step = {.kind = STEP_REMOVE};
    if (state->undo && target.place.info.type == TENON_FILE_REGULAR)
        step.diff = removed_lines(&target);
    tenon_result success = files_success(
        call, "Successfully deleted %s%s", args->path,
        state->undo
            ? "\nundo_changes brings it back. Its space is not free yet: the undo journal "
              "keeps it for up to 30 days, or until the user runs `tenon files empty-journal`."
            : "");
    TENON_STEP(success);
    TENON_STEP(files_make_change(&change, &(struct operation){.step = &step}, &target));
    return success;
}

TENON_EXTERN_TOOL(files_delete, (writes, uses(files_state), takes(files_delete_args)),
    "Deletes a file, a symbolic link or an empty directory. A directory that has entries needs "
    "recursive.",
    .key = "delete_file", .title = "Delete a file or directory", .idempotent = true);
