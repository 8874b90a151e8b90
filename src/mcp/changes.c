#include "mcp/changes.h"

#include <stdlib.h>

static uv_once_t once = UV_ONCE_INIT;
static uv_mutex_t lock;
static struct link servers = {&servers, &servers};

static void create_lock(void) {
    if (uv_mutex_init(&lock) != 0)
        abort();
}

static void take_lock(void) {
    uv_once(&once, create_lock);
    uv_mutex_lock(&lock);
}

void tenon_changes_open(tenon_changes *changes, tenon_pool *pool) {
    changes->pool = pool;
    changes->process = uv_os_getpid();
    take_lock();
    list_append(&servers, &changes->link);
    uv_mutex_unlock(&lock);
}

void tenon_changes_close(tenon_changes *changes) {
    take_lock();
    list_remove(&changes->link);
    uv_mutex_unlock(&lock);
    json_decref(changes->uris);
}

/* Without memory the notice is lost: the change itself has been made, and must not seem to fail. */
void tenon_resource_changed(const char *uri) {
    take_lock();
    LIST_EACH(link, &servers) {
        tenon_changes *changes = ITEM_OF(link, tenon_changes, link);
        if (changes->process != uv_os_getpid())
            continue;
        if (!changes->uris)
            changes->uris = json_object();
        json_object_set_new(changes->uris, uri ? uri : "", json_null());
        if (!atomic_exchange(&changes->are_waiting, true))
            tenon_pool_wake(changes->pool);
    }
    uv_mutex_unlock(&lock);
}

json_t *tenon_changes_take(tenon_changes *changes) {
    take_lock();
    json_t *uris = changes->uris;
    changes->uris = NULL;
    changes->are_waiting = false;
    uv_mutex_unlock(&lock);
    return uris;
}
