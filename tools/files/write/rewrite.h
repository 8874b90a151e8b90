/* rewrite.h - changing a file's content, whoever else is at work on it. */
#ifndef FILES_REWRITE_H
#define FILES_REWRITE_H

#include "answer.h"
#include "state.h"

/* What is to become of a file. */
struct rewrite {
    enum { REWRITE_NOTHING, REWRITE_REPLACE, REWRITE_APPEND } kind;
    tenon_string bytes;    /* which last as long as the call */
    tenon_string original; /* all of the file, if the plan read it: it must then still be so */
};

/* Fills `rewrite`, which starts zeroed, and returns the call's answer. Unless the file is missing
 * or may not be read, it is regular, locked, and open in target->file. */
typedef tenon_result files_plan(const struct target *target, void *context,
                                struct rewrite *rewrite);

/* Finds and locks `target`, plans, records how to undo it, and writes durably. If another program
 * changes the file meanwhile, it plans again. `flags` is 0 or TENON_FIND_NEW. After a success the
 * target's place describes the file as it now is, and the plan's answer is returned. */
tenon_result files_rewrite(struct files_state *state, const char *action, struct target *target,
                           int flags, files_plan *plan, void *context);

#endif
