/* live.h - the server's side of a registry that can be swapped. Each takes NULL for no such. */
#ifndef TENON_RUN_LIVE_H
#define TENON_RUN_LIVE_H

#include "run/pool.h"

/* From now until the detach, a swap wakes the loop of `pool`. Both arguments are borrowed. */
void tenon_live_attach(tenon_live *live, tenon_registry *initial, tenon_pool *pool);
void tenon_live_detach(tenon_live *live);

/* The latest registry that was swapped in and not yet taken, or NULL. Cheap if there is none. */
tenon_registry *tenon_live_take(tenon_live *live);

#endif
