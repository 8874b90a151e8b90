/* change.h - the one way in which a tool changes a person's files.
 *
 *     CHANGE(change, call, state, "move_file");
 *     TENON_STEP(files_begin_change(&change));        takes the lock that all servers share
 *     ... find the targets, read, and work out the step ...
 *     TENON_STEP(files_make_change(&change, &operation, &target));
 *
 * A change is recorded before its first step, and is durable once it has been made. What a crash
 * left half made is settled by the next change of a server that has those folders.
 */
#ifndef FILES_CHANGE_H
#define FILES_CHANGE_H

#include "state.h"
#include "step.h"
#include "target.h"

struct change {
    tenon_call *call;
    const struct files_state *state;
    struct journal journal;
    int journal_error; /* why it is not open, though undo is on */
    struct record record;
    int error;        /* of the step that failed */
    json_t *approved; /* the protected paths that the user lets it replay, as keys; or NULL */
    bool recovering;  /* what it settles was allowed when it was begun */
};

#define CHANGE(name, its_call, its_state, its_action)                                              \
    SCOPED(files_end_change)                                                                       \
    struct change name = {.call = its_call,                                                        \
                          .state = its_state,                                                      \
                          .journal = FILES_NO_JOURNAL,                                             \
                          .record.action = its_action}

tenon_result files_begin_change(struct change *change);
void files_end_change(struct change *change);

/* The same for a tool that needs the journal itself. If there is none yet, it stays closed. */
tenon_result files_begin_with_journal(struct change *change);

/* Records and does the one step of `operation`, which needs its step, `source` and what is new. The
 * rest comes from `target`, unless `at` has a name. After a failure that changed nothing, `error`
 * says why, and another step may be tried. */
tenon_result files_make_change(struct change *change, struct operation *operation,
                               const struct target *target);

/* Records and does all these steps or none. They take what is new from the journal, and each must
 * find its path as it says that it was before. */
tenon_result files_replay_steps(struct change *change, struct step *steps, size_t count);

/* Asks the user about each protected file of a step that is to be replayed. */
tenon_result files_approve_step(struct change *change, const struct step *step);

/* Refuses a step that could not be replayed now, and changes nothing. */
tenon_result files_check_step(struct change *change, struct step *step);

/* Whether all of a record's paths lie in the allowed folders, and are not hidden. */
bool files_record_is_visible(tenon_call *call, const struct record *record);

#endif
