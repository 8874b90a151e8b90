/* state.h - what the toolset keeps between calls. */
#ifndef FILES_STATE_H
#define FILES_STATE_H

#include <tenon/tenon.h>

struct files_state {
    bool undo, read_only;
    const char *journal_path; /* NULL for a user with no home */
    struct seen *seen;        /* the files that this server has shown */
};

#endif
