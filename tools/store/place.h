/* place.h - where the store's file is. */
#ifndef STORE_PLACE_H
#define STORE_PLACE_H

#include <tenon/tenon.h>

/* Returns the path of the file that was `chosen`, or else of the user's own, or NULL for a user
 * with no home. Hides the file, and those that SQLite keeps beside it, from the file tools: were
 * one to open and close them, POSIX would drop this process's locks. */
const char *store_claim_place(tenon_setup *setup, const char *chosen);

#endif
