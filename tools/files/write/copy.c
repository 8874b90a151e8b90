/* copy.c - copy_file. */
#include "answer.h"
#include "destination.h"
#include "journal/change.h"
#include "journal/difference.h"

static int begin_copy(const struct target *source, tenon_file folder, tenon_draft *draft) {
    int error = tenon_draft_begin(draft, folder, TENON_OPEN_PRIVATE);
    if (!error)
        error = tenon_file_copy(source->call, source->file, 0, draft->file);
    if (error)
        return error;
    /* A disk that has no permissions, such as FAT, may refuse them. */
    error = tenon_file_copy_metadata(source->file, draft->file, TENON_COPY_PERMISSIONS);
    return tenon_is_unsupported(error) ? 0 : error;
}

static tenon_result files_copy(tenon_call *call, struct files_state *state,
                               const struct files_transfer_args *args) {
    tenon_result success =
        files_success(call, "Successfully copied %s to %s", args->source, args->destination);
    TENON_STEP(success);
    CHANGE(change, call, state, "copy_file");
    TENON_STEP(files_begin_change(&change));
    TARGET(source, call, args->source);
    TARGET(destination, call, args->destination);
    source.verb = "copy";
    source.other = args->destination;
    TENON_STEP(files_find_to_read(&source));
    TENON_STEP(files_find_vacant(&destination, &source));

    SCOPED(tenon_draft_discard) tenon_draft draft = TENON_NO_DRAFT;
    tenon_file_info copy;
    TENON_STEP(files_check(&destination, "copy to",
                           begin_copy(&source, destination.place.folder, &draft)));
    TENON_STEP(files_check(&destination, "copy to", tenon_file_describe(draft.file, &copy)));
    struct step step = {STEP_CREATE, .after = files_version_of_info(&copy)};
    if (files_is_open(&change.journal))
        step.diff =
            files_difference(&destination, tenon_string_of(""),
                             files_load_to_compare(call, draft.file, FILES_MAX_RECORDED_DIFF));
    TENON_STEP(files_make_change(&change, &(struct operation){.step = &step, .draft = &draft},
                                 &destination));
    return success;
}

TENON_EXTERN_TOOL(files_copy, (writes, uses(files_state), takes(files_transfer_args)),
    "Copies one file, text or binary. Never replaces anything: it fails if the destination exists.",
    .key = "copy_file", .title = "Copy a file", .additive = true);
