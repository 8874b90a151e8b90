/* text_checks.h - the refusals that write_file and append_file share. */
#ifndef FILES_TEXT_CHECKS_H
#define FILES_TEXT_CHECKS_H

#include "encoding.h"
#include "seen.h"

/* Enough of the file to tell its format and its mark. Empty if the file is not open. */
tenon_result files_read_head(const struct target *target, tenon_string *head);

/* Refuses a file that is no text. `asked` is the call's encoding, and `read_as` the recalled one.
 */
tenon_result files_need_text(const struct target *target, tenon_string head,
                             const struct encoding *asked, const char *read_as);

/* Refuses content that holds an answer which the cap cut short. `replaced` is what is recalled of
 * the file if the content is to replace it, else NULL. */
tenon_result files_need_uncut(const struct target *target, tenon_string content,
                              const struct recalled *replaced);

#endif
