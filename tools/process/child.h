/* child.h - one command, from its start until nothing is left of its process group. */
#ifndef TENON_PROCESS_CHILD_H
#define TENON_PROCESS_CHILD_H

#include "capture.h"
#include "launch.h"

/* Starts zeroed. */
typedef struct process_outcome {
    enum { PROCESS_EXITED, PROCESS_TIMED_OUT, PROCESS_STOPPED } end;
    int status;            /* from waitpid */
    double seconds, limit; /* that it ran, and that it was given */
    process_capture out, err;
} process_outcome;

/* Feeds the command `input` and drains its output, for `timeout` seconds or as long as leaves time
 * to answer the call. Returns 0 or an errno. */
int process_run(tenon_call *call, const process_command *command, tenon_string input,
                double timeout, process_outcome *outcome);

#endif
