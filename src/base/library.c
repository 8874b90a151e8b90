#include <tenon/tenon.h>

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

/* Pointers are set by their bytes, as ISO C has no cast to a function's. The first is set last, so
 * that it tells whether the table is full. */
static bool fill(char *table, const char *names, void *library) {
    char *place = table;
    for (const char *name = names; *(name += strlen(name) + 1);) {
        void *symbol = dlsym(library, name);
        if (!symbol)
            return false;
        memcpy(place += sizeof symbol, &symbol, sizeof symbol);
    }
    void *first = dlsym(library, names);
    memcpy(table, &first, sizeof first);
    return first;
}

static bool load(void *table, const char *names, const char *file, tenon_error *error) {
    errno = 0;
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (library && fill(table, names, library))
        return true;
    const char *why = tenon_is_shortage(errno) ? strerror(errno) : dlerror();
    tenon_error_set(error, "%s", why ? why : file);
    if (library)
        dlclose(library); /* or a newer one would never be looked for */
    return false;
}

bool tenon_library_load(void *table, const char *names, const char *file, tenon_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over the filling of all tables */
    void *first;
    pthread_mutex_lock(&lock);
    memcpy(&first, table, sizeof first);
    bool full = first || load(table, names, file, error);
    pthread_mutex_unlock(&lock);
    return full;
}
