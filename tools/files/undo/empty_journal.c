/* empty_journal.c - the command that frees the journal's space. It is the person's, not a tool. */
#include "journal/change.h"
#include "read/text_cache.h"

#include <errno.h>
#include <inttypes.h>

static tenon_result files_empty(tenon_call *call, struct files_state *state) {
    SCOPED(files_close_journal) struct journal journal = FILES_NO_JOURNAL;
    const char *path = state->journal_path;
    files_empty_text_cache(path);
    int64_t changes = 0, bytes = 0;
    int error = path ? files_open_journal(&journal, call, path, false) : ENOENT;
    if (!error)
        error = files_empty_journal(&journal, &changes, &bytes);
    TENON_STEP(files_check_path(call, "empty", path, error == ENOENT ? 0 : error));
    return tenon_text(call, "Removed %" PRId64 " change%s, and freed %.1f MB.", changes,
                      changes == 1 ? "" : "s", (double)bytes / 1e6);
}

TENON_EXTERN_TOOL(files_empty, (writes, uses(files_state)),
    "Empty the undo journal; no earlier change can then be undone",
    .key = "empty-journal");
