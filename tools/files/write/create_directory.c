/* create_directory.c - making a folder, with its parents. */
#include "answer.h"
#include "journal/change.h"
#include "parameters.h"

static tenon_result files_create_directory(tenon_call *call, struct files_state *state,
                                           const struct files_path_args *args) {
    tenon_result success = files_success(call, "Successfully created directory %s", args->path);
    TENON_STEP(success);
    CHANGE(change, call, state, "create_directory");
    TENON_STEP(files_begin_change(&change));
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_WRITABLE | TENON_FIND_NEW_PARENTS));
    const tenon_place *place = &target.place;
    if (place->exists && place->info.type != TENON_FILE_FOLDER)
        return files_refuse(&target,
                            "already exists, and is not a directory. Choose another name.");
    if (place->exists)
        return success;

    /* What is created is the first folder that is missing, with the others in it. */
    const char *end = place->name + strcspn(place->name, "/");
    struct step step = {STEP_CREATE,
                        tenon_format(call, "%.*s", (int)(end - place->path), place->path),
                        .after.type = TENON_FILE_FOLDER};
    if (!*step.path)
        return tenon_no_memory(call);
    for (const char *at = end; *at; at++)
        step.after.size += *at == '/';
    struct operation operation = {.step = &step,
                                  .at = {place->folder, step.path + (place->name - place->path)},
                                  .folders = end + (*end == '/')};
    TENON_STEP(files_make_change(&change, &operation, &target));
    return success;
}

TENON_EXTERN_TOOL(files_create_directory, (writes, uses(files_state), takes(files_path_args)),
    "Creates a directory, with any missing parents. Succeeds if it exists already.",
    .key = "create_directory", .title = "Create a directory", .additive = true, .idempotent = true);
