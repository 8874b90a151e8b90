/* move.c - move_file. */
#include "answer.h"
#include "destination.h"
#include "journal/change.h"
#include "protect.h"

static tenon_result need_one_file_system(const struct target *source,
                                         const struct target *destination) {
    tenon_file_info from, to;
    TENON_STEP(files_check(source, "move", tenon_file_describe(source->place.folder, &from)));
    TENON_STEP(files_check(source, "move", tenon_file_describe(destination->place.folder, &to)));
    if (from.id.device == to.id.device)
        return tenon_done();
    return files_refuse(source, "is on another file system than the destination, and only a "
                                "regular file can move between two. Move its files one by one.");
}

static tenon_result files_move(tenon_call *call, struct files_state *state,
                               const struct files_transfer_args *args) {
    tenon_result success =
        files_success(call, "Successfully moved %s to %s", args->source, args->destination);
    TENON_STEP(success);
    CHANGE(change, call, state, "move_file");
    TENON_STEP(files_begin_change(&change));
    TARGET(source, call, args->source);
    TARGET(destination, call, args->destination);
    source.verb = "move";
    source.other = args->destination;
    TENON_STEP(files_find(&source, TENON_FIND_WRITABLE | TENON_FIND_LINK));
    TENON_STEP(files_find_vacant(&destination, &source));
    TENON_STEP(files_need_movable(&source, &destination));
    const tenon_place *from = &source.place;
    if (from->info.type != TENON_FILE_REGULAR)
        TENON_STEP(need_one_file_system(&source, &destination));

    struct step step = {STEP_MOVE, .source = from->path,
                        .after = files_version_of_info(&from->info)};
    struct operation operation = {.step = &step, .source = {from->folder, from->name}};
    TENON_STEP(files_make_change(&change, &operation, &destination));
    return success;
}

TENON_EXTERN_TOOL(files_move, (writes, uses(files_state), takes(files_transfer_args)),
    "Moves or renames a file or directory. Never replaces anything: it fails if the destination "
    "exists.",
    .key = "move_file", .title = "Move or rename");
