/* ask.h - the questions of a call, and the answers that outlast a run of its handler. */
#ifndef TENON_TOOL_ASK_H
#define TENON_TOOL_ASK_H

#include "schema/form.h"

typedef struct tenon_asking {
    enum tenon_forms forms;
    json_t *answers; /* [{question, action, content}], oldest first; or NULL */
    size_t passed;   /* how many of them this run has gone past */

    json_t *question; /* {key, params}, if this run ended at one; params are elicitation/create's */
    bool needs_forms; /* the run ended because the client shows none */
} tenon_asking;

/* Settles the open question, for the next run. `content` is the filled form, or NULL. Returns false
 * without memory. */
bool tenon_asking_answer(tenon_asking *asking, tenon_response response, json_t *content);

void tenon_asking_free(tenon_asking *asking);

#endif
