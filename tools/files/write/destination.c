#include "destination.h"

tenon_result files_find_vacant(struct target *destination, const struct target *source) {
    const tenon_file_info *from = &source->place.info, *to = &destination->place.info;
    int flags = TENON_FIND_WRITABLE | TENON_FIND_LINK | TENON_FIND_NEW;
    tenon_result found = files_find(destination, flags);
    /* What exists is never replaced, so the user is asked only about a new file. */
    if (found.outcome != TENON_OK && from->type == TENON_FILE_REGULAR &&
        !destination->place.exists) {
        destination->verb = "create";
        destination->other = source->place.path;
        found = files_find(destination, flags);
    }
    TENON_STEP(found);
    if (!destination->place.exists)
        return from->type == TENON_FILE_FOLDER ? tenon_done() : files_need_file_name(destination);

    /* Two spellings can mean one entry, and the advice below would then have it deleted. */
    if (tenon_file_id_equal(from->id, to->id))
        return files_refuse(destination,
                            "already exists: it is the source itself, so do not delete it. To "
                            "change only how a name is spelt, move it to a third name first.");
    return files_refuse(destination, "already exists, and is never replaced. %s",
                        to->type == TENON_FILE_FOLDER
                            ? "To put something in a directory, add its name to the destination."
                            : "Choose another destination, or delete this one first.");
}
