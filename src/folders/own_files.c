/* own_files.c - the files and folders that toolsets keep to themselves.
 *
 * Closing any descriptor of a database drops the locks that the whole process holds on it. So there
 * is one list for the process, whichever registry a call comes through.
 */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

struct own_file {
    const tenon_folders *owner;
    char *given;
    /* Resolving is slow beside the rest of a start, so the first call that needs it does it. */
    char *_Atomic real;
};

static uv_rwlock_t list_lock; /* guards these two */
static struct own_file files[TENON_MAX_HIDDEN_FILES];
static size_t count;

static void create_lock(void) {
    if (uv_rwlock_init(&list_lock))
        abort();
}

static uv_rwlock_t *lock(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, create_lock);
    return &list_lock;
}

int tenon_own_files_add(const tenon_folders *owner, const char *path) {
    char *given = tenon_path_create(path);
    uv_rwlock_wrlock(lock());
    int fault = !given ? ENOMEM : count == TENON_MAX_HIDDEN_FILES ? ENOSPC : 0;
    if (!fault)
        files[count++] = (struct own_file){.owner = owner, .given = given};
    uv_rwlock_wrunlock(lock());
    if (fault)
        free(given);
    return fault;
}

void tenon_own_files_drop(const tenon_folders *owner) {
    uv_rwlock_wrlock(lock());
    for (size_t i = count; i--;) {
        if (files[i].owner != owner)
            continue;
        free(files[i].given);
        free(files[i].real);
        files[i] = files[--count];
    }
    uv_rwlock_wrunlock(lock());
}

/* Calls may race to do this, and the first result stands. A path that cannot be resolved stays as
 * it is, and its file is still known by its id. False without memory. */
static bool resolve_once(struct own_file *file) {
    if (file->real)
        return true;
    char path[TENON_PATH_MAX];
    int error = tenon_path_resolve(file->given, path);
    char *real = error == ENOMEM ? NULL : tenon_path_create(error ? file->given : path),
         *none = NULL;
    if (real && !atomic_compare_exchange_strong(&file->real, &none, real))
        free(real);
    return file->real;
}

int tenon_place_note_hidden(tenon_place *place) {
    int fault = 0;
    place->hidden_count = 0;
    uv_rwlock_rdlock(lock());
    for (size_t i = 0; i < count && !fault; i++) {
        tenon_file_info info;
        if (!resolve_once(&files[i])) {
            fault = ENOMEM;
        } else if (!tenon_path_describe(files[i].given, &info)) {
            place->hidden[place->hidden_count++] = info.id;
            place->hidden_file_is_linked |= info.type == TENON_FILE_REGULAR && info.links > 1;
        }
    }
    uv_rwlock_rdunlock(lock());
    return fault;
}

/* A file that was hidden after the call began may not be resolved yet. */
static const char *best_path(const struct own_file *file) {
    const char *real = file->real;
    return real ? real : file->given;
}

bool tenon_path_is_own_file(const char *path) {
    bool found = false;
    uv_rwlock_rdlock(lock());
    for (size_t i = 0; i < count && !found; i++)
        found = tenon_path_within(path, best_path(&files[i]));
    uv_rwlock_rdunlock(lock());
    return found;
}

/* A link on the way to the file counts too: without it, the file's owner would open another. */
bool tenon_path_leads_to_own_file(const char *path) {
    bool found = false;
    uv_rwlock_rdlock(lock());
    for (size_t i = 0; i < count && !found; i++)
        found = tenon_path_within(best_path(&files[i]), path) ||
                tenon_path_within(files[i].given, path);
    uv_rwlock_rdunlock(lock());
    return found;
}
