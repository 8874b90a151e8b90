/* save.h - putting bytes on disk so that a failure at any step leaves what was there.
 *
 * An int that is returned is 0 or an errno.
 */
#ifndef FILES_SAVE_H
#define FILES_SAVE_H

#include "answer.h"

/* A file under a temporary name beside a place, until it is published or discarded. */
struct draft {
    const tenon_place *place;
    int file;
    char name[32]; /* empty while there is nothing to remove */
};

#define DRAFT(name, its_place)                                                                     \
    SCOPED(files_discard) struct draft name = {.place = its_place, .file = -1}

int files_begin_draft(struct draft *draft, mode_t mode);

/* Gives the draft the owner, group, attributes and mode of the open file `model`. */
int files_dress_draft(const struct draft *draft, int model, const struct stat *status);

/* Gives the draft the name of its place. Unless it may `replace`, that must be free. */
int files_publish(struct draft *draft, bool replace);

void files_discard(struct draft *draft);

/* Whether `error` says that this cannot be done here, rather than that something broke. */
bool files_is_unsupported(int error);

/* Makes `content` all that the found target holds. One that exists keeps everything else. */
tenon_result files_save(struct target *target, tenon_string content);

#endif
