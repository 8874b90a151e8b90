/* state.h - what the toolset keeps between calls. */
#ifndef FILES_STATE_H
#define FILES_STATE_H

#include <tenon/tenon.h>

struct files_state {
    struct journal *journal; /* NULL with --no-undo */
    struct seen *seen;       /* the files that this server has shown */
};

#endif
