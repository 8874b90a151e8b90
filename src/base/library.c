#include <tenon/tenon.h>

#include "os/library.h"

#include <errno.h>
#include <stdlib.h>

static uv_mutex_t lock; /* over the filling of all tables */

static void create_lock(void) {
    if (uv_mutex_init(&lock))
        abort(); /* as libuv does for its own */
}

/* Pointers are set by their bytes, as ISO C has no cast to a function's. The first is set last, so
 * that it tells whether the table is full. */
static bool fill(char *table, const char *names, uv_lib_t *library) {
    void *symbol;
    char *place = table;
    for (const char *name = names; *(name += strlen(name) + 1);) {
        if (uv_dlsym(library, name, &symbol))
            return false;
        memcpy(place += sizeof symbol, &symbol, sizeof symbol);
    }
    if (uv_dlsym(library, names, &symbol))
        return false;
    memcpy(table, &symbol, sizeof symbol);
    return true;
}

static bool load(void *table, const char *names, const char *file, tenon_error *error) {
    uv_lib_t library;
    errno = 0;
    if (tenon_library_open(file, &library) && fill(table, names, &library))
        return true;
    tenon_error_set(error, "%s", tenon_is_shortage(errno) ? strerror(errno) : uv_dlerror(&library));
    uv_dlclose(&library); /* or a newer one would never be looked for */
    return false;
}

/* Returns whether the table is full. */
static bool lock_table(const void *table) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, create_lock);
    void *first;
    uv_mutex_lock(&lock);
    memcpy(&first, table, sizeof first);
    return first;
}

bool tenon_library_load(void *table, const char *names, const char *file, tenon_error *error) {
    bool full = lock_table(table) || load(table, names, file, error);
    uv_mutex_unlock(&lock);
    return full;
}

bool tenon__library_fill(void *table, const void *symbols, size_t size) {
    if (!lock_table(table))
        memcpy(table, symbols, size);
    uv_mutex_unlock(&lock);
    return true;
}
