/* step.h - doing one step of a change, so that a crash at any point loses nothing.
 *
 * What a step takes away is in the journal, durably, before it leaves its place. An int is 0 or an
 * errno, and EAGAIN means that another program got in between.
 */
#ifndef FILES_STEP_H
#define FILES_STEP_H

#include "journal.h"

/* Of a file that is changed where it lies, the part that is held in memory. */
enum { FILES_MAX_OVERWRITTEN = 256 << 20 };

/* A step, and where it acts. */
struct operation {
    const tenon_call *call;  /* NULL if it must not stop half way */
    struct journal *journal; /* if it is not open, nothing is kept */
    const char *temporary;
    struct step *step;
    struct location at, source;
    const tenon_file_info *old; /* what was found `at` */

    /* The new, unless it comes from the journal: a file, bytes to overwrite with, or the folders to
     * make within a new one, as "b/c". */
    tenon_draft *draft;
    const tenon_string *bytes;
    const char *folders;

    /* The outcome, besides the error. */
    bool happened, could_not_keep;
};

/* After a failure, all is as it was unless the step has `happened`. */
int files_do_step(struct operation *operation);

/* For a step that a crash cut short: tidies up, and sets `happened`. */
int files_settle_step(struct operation *operation);

/* Brings the step's `after` up to date, once it has happened. */
void files_observe_step(const struct operation *operation);

/* The step that takes this one back. It moves things through the same names in the journal. */
struct step files_inverse_step(const struct step *step);

/* overwrite.c has these two, for the functions above. */
int files_overwrite(struct operation *operation);
int files_settle_overwrite(struct operation *operation);

#endif
