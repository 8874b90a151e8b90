/* own_files.c - the files that toolsets keep to themselves.
 *
 * Closing any descriptor of a database drops the locks that the whole process holds on it. So there
 * is one list for the process, whichever registry a call comes through.
 */
#include "internal.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

struct hidden_file {
    const tenon_folders *owner;
    char *given;
    /* Resolving is slow beside the rest of a start, so the first call that needs it does it. */
    char *_Atomic real;
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER; /* guards these two */
static struct hidden_file files[TENON_MAX_HIDDEN_FILES];
static size_t count;

int tenon_own_files_add(const tenon_folders *owner, const char *path) {
    char *given = strdup(path);
    pthread_rwlock_wrlock(&lock);
    int fault = !given ? ENOMEM : count == TENON_MAX_HIDDEN_FILES ? ENOSPC : 0;
    if (!fault)
        files[count++] = (struct hidden_file){.owner = owner, .given = given};
    pthread_rwlock_unlock(&lock);
    if (fault)
        free(given);
    return fault;
}

void tenon_own_files_drop(const tenon_folders *owner) {
    pthread_rwlock_wrlock(&lock);
    for (size_t i = count; i--;) {
        if (files[i].owner != owner)
            continue;
        free(files[i].given);
        free(files[i].real);
        files[i] = files[--count];
    }
    pthread_rwlock_unlock(&lock);
}

/* realpath(3) for a path whose end may be missing, or a link that dangles. A part that cannot be
 * resolved stays as it is, and the file is still known by its inode. False without memory. */
static bool resolve_loosely(char *path, char text[TENON_PATH_MAX], int *links) {
    const char *name = strrchr(path, '/') + 1;
    if (realpath(path, text)) {
        memcpy(path, text, strlen(text) + 1);
        return true;
    }
    if (errno == ENOMEM || !*name)
        return errno != ENOMEM;

    ssize_t size = readlink(path, text, TENON_PATH_MAX);
    bool dangles = size > 0 && ++*links <= MAX_LINKS;
    char *way = dangles ? strndup(text, (size_t)size) : strdup(name);
    tenon_path_follow(path, "..");
    bool resolved = way && resolve_loosely(path, text, links);
    if (resolved && !tenon_path_follow(path, way) && dangles)
        resolved = resolve_loosely(path, text, links);
    free(way);
    return resolved;
}

/* Calls may race to do this. The first result stands. */
static bool resolve_once(struct hidden_file *file) {
    if (file->real)
        return true;
    char path[TENON_PATH_MAX], scratch[TENON_PATH_MAX];
    int links = 0;
    memcpy(path, file->given, strlen(file->given) + 1);
    char *real = resolve_loosely(path, scratch, &links) ? strdup(path) : NULL, *none = NULL;
    if (real && !atomic_compare_exchange_strong(&file->real, &none, real))
        free(real);
    return file->real;
}

int tenon_place_note_hidden(tenon_place *place) {
    int fault = 0;
    place->hidden_count = 0;
    pthread_rwlock_rdlock(&lock);
    for (size_t i = 0; i < count && !fault; i++) {
        struct stat status;
        if (!resolve_once(&files[i])) {
            fault = ENOMEM;
        } else if (stat(files[i].given, &status) == 0) {
            place->hidden[place->hidden_count].device = status.st_dev;
            place->hidden[place->hidden_count++].inode = status.st_ino;
        }
    }
    pthread_rwlock_unlock(&lock);
    return fault;
}

/* A file that was hidden after the call began may not be resolved yet. */
static const char *best_path(const struct hidden_file *file) {
    const char *real = file->real;
    return real ? real : file->given;
}

static bool leads_to(const char *path, const char *file) {
    size_t size = path[1] ? strlen(path) : 0;
    return !strncasecmp(file, path, size) && (!file[size] || file[size] == '/');
}

bool tenon_path_is_own_file(const char *path) {
    bool found = false;
    pthread_rwlock_rdlock(&lock);
    for (size_t i = 0; i < count && !found; i++)
        found = leads_to(best_path(&files[i]), path);
    pthread_rwlock_unlock(&lock);
    return found;
}

/* A link on the way to the file counts too: without it, the file's owner would open another. */
bool tenon_path_leads_to_own_file(const char *path) {
    bool found = false;
    pthread_rwlock_rdlock(&lock);
    for (size_t i = 0; i < count && !found; i++)
        found = leads_to(path, best_path(&files[i])) || leads_to(path, files[i].given);
    pthread_rwlock_unlock(&lock);
    return found;
}
