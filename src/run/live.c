#include "run/live.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "tool/registry.h"

struct tenon_live {
    _Atomic(tenon_registry *) next;
    uv_mutex_t lock; /* guards the two below, which are NULL while no server runs */
    tenon_registry *initial;
    tenon_pool *pool;
};

tenon_live *tenon_live_create(void) {
    tenon_live *live = calloc(1, sizeof *live);
    if (live && uv_mutex_init(&live->lock) == 0)
        return live;
    free(live);
    return NULL;
}

void tenon_live_free(tenon_live *live) {
    if (!live)
        return;
    tenon_registry_free(live->next);
    uv_mutex_destroy(&live->lock);
    free(live);
}

void tenon_live_attach(tenon_live *live, tenon_registry *initial, tenon_pool *pool) {
    if (!live)
        return;
    uv_mutex_lock(&live->lock);
    live->initial = initial;
    live->pool = pool;
    uv_mutex_unlock(&live->lock);
}

void tenon_live_detach(tenon_live *live) {
    tenon_live_attach(live, NULL, NULL);
}

tenon_registry *tenon_live_initial(tenon_live *live) {
    uv_mutex_lock(&live->lock);
    tenon_registry *initial = live->initial ? tenon_registry_retain(live->initial) : NULL;
    uv_mutex_unlock(&live->lock);
    return initial;
}

/* A call gets the server's folders, which may allow far more than those that its author named. */
static bool check_folders(const tenon_registry *registry, tenon_error *error) {
    for (size_t i = 0; i < tenon_registry_size(registry); i++) {
        const tenon_mount *mount = tenon_registry_entry(registry, i)->mount;
        if (mount->toolset.needs_folders && mount->settings->names_folders &&
            !mount->settings->argv)
            return tenon_error_set(error,
                                   "the toolset %s was opened with folders of its own, but a "
                                   "server's calls use the server's: open it with none",
                                   mount->toolset.name);
    }
    return true;
}

bool tenon_live_swap(tenon_live *live, tenon_registry *const *parts, size_t count,
                     tenon_error *error) {
    tenon_registry *merged = tenon_registry_merge(parts, count, error);
    if (!merged || !check_folders(merged, error)) {
        tenon_registry_free(merged);
        return false;
    }
    tenon_registry_free(atomic_exchange(&live->next, merged));
    uv_mutex_lock(&live->lock);
    if (live->pool)
        tenon_pool_wake(live->pool);
    uv_mutex_unlock(&live->lock);
    return true;
}

tenon_registry *tenon_live_take(tenon_live *live) {
    return live && live->next ? atomic_exchange(&live->next, NULL) : NULL;
}
