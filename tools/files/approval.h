/* approval.h - letting the user decide about one protected file, for one call. */
#ifndef FILES_APPROVAL_H
#define FILES_APPROVAL_H

#include "target.h"

/* For a target with a verb, which a rule has just kept from being found with these flags. Finds it
 * if it is a file and the user agrees. Where they are not asked, the result is `refusal`.
 *
 * The handler runs again once they have answered, so it must not have changed anything yet. */
tenon_result files_ask_approval(struct target *target, int flags, tenon_result refusal);

#endif
