/* history.h - the changes that this server may know of, from the latest back. */
#ifndef FILES_HISTORY_H
#define FILES_HISTORY_H

#include "change.h"

struct history {
    struct change *change; /* which has the journal */
    struct loaded_record loaded;
    const struct record *record; /* the present one, or NULL at the end */
    int64_t undone_by;           /* the change that took it back, or 0 */

    tenon_buffer ids, undoers; /* two int64_t for each record */
    size_t left;
};

#define HISTORY(name, its_change)                                                                  \
    SCOPED(files_end_history) struct history name = {.change = its_change, .left = SIZE_MAX}

void files_end_history(struct history *history);

/* Goes to the next change whose paths all lie in the allowed folders, and are not hidden. */
tenon_result files_go_back(struct history *history);

/* One line with the change's id, time, action and paths. */
void files_describe_change(const struct record *record, int64_t undone_by, tenon_buffer *out);

#endif
