/* changes.h - carries word that a resource has changed from any thread to each server's loop. */
#ifndef TENON_MCP_CHANGES_H
#define TENON_MCP_CHANGES_H

#include <stdatomic.h>

#include "run/pool.h"

/* One lock, for the whole process, guards all of these. */
typedef struct tenon_changes {
    struct link link;
    tenon_pool *pool;
    uv_pid_t process; /* a forked child has a copy of all this, but not the server */
    json_t *uris;     /* as keys, so each is there once; the empty one stands for the list */
    atomic_bool are_waiting;
} tenon_changes;

/* From now until the close, a change wakes the pool's loop. */
void tenon_changes_open(tenon_changes *changes, tenon_pool *pool);
void tenon_changes_close(tenon_changes *changes);

/* The URIs that have gathered, to be freed; or NULL. */
json_t *tenon_changes_take(tenon_changes *changes);

#endif
