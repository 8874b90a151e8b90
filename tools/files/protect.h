/* protect.h - whether an entry may leave its place.
 *
 * Each target has been found, with TENON_FIND_WRITABLE and TENON_FIND_LINK, which judged the entry
 * itself. These judge what it holds.
 */
#ifndef FILES_PROTECT_H
#define FILES_PROTECT_H

#include "target.h"

/* Refuses an entry that is or holds an allowed folder, or that holds something hidden. */
tenon_result files_need_removable(const struct target *target);

/* Refuses the same, a move into itself, and one that would get around a rule. */
tenon_result files_need_movable(const struct target *source, const struct target *destination);

#endif
