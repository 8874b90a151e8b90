/* destination.h - where a move or a copy goes. Neither ever replaces an entry. */
#ifndef FILES_DESTINATION_H
#define FILES_DESTINATION_H

#include "target.h"

TENON_STRUCT(files_transfer_args,
    required(source, cstring, "The existing path"),
    required(destination, cstring, "The new path, with its last name; it must not exist yet"));

/* Finds `destination`, and refuses it unless it is free for `source`, which has been found. */
tenon_result files_find_vacant(struct target *destination, const struct target *source);

#endif
