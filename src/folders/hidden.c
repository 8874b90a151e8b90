/* hidden.c - what is kept out of the allowed folders.
 *
 * Globs hide by path. A toolset's own file is hidden by path and by inode too, since closing any
 * descriptor of a database would drop the locks that this process holds on it.
 */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* A glob with a slash counts from each allowed folder. With a leading slash it may be meant that
 * way, as in .gitignore, or as an absolute path, so it hides both. */
static bool hides_from(const struct hidden_glob *hidden, const tenon_folder *folder,
                       const char *path) {
    const char *relative = tenon_path_beneath(path, folder->real);
    if (!relative || !*relative)
        return false;
    if (hidden->by_name)
        return tenon_glob_matches(hidden->glob, tenon_string_of(strrchr(path, '/') + 1));
    if (*hidden->pattern != '/')
        return tenon_glob_matches(hidden->glob, tenon_string_of(relative));

    char as_given[2 * TENON_PATH_MAX];
    (void)snprintf(as_given, sizeof as_given, "%s/%s", folder->given, relative);
    return tenon_glob_matches(hidden->glob, tenon_string_of(relative - 1)) ||
           tenon_glob_matches(hidden->glob, tenon_string_of(path)) ||
           tenon_glob_matches(hidden->glob, tenon_string_of(as_given));
}

bool tenon_path_is_hidden(const tenon_folders *folders, const char *path) {
    for (size_t i = 0; i < folders->hidden_file_count; i++)
        if (!strcasecmp(path, folders->hidden_files[i].real))
            return true;
    for (size_t i = 0; i < folders->glob_count; i++)
        for (size_t k = 0; k < folders->count; k++)
            if (hides_from(&folders->globs[i], tenon_folders_at(folders, k), path))
                return true;
    return false;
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
    place->hidden_count = 0;
    for (size_t i = 0; i < place->folders->hidden_file_count; i++) {
        struct hidden_file *file = (struct hidden_file *)&place->folders->hidden_files[i];
        struct stat status;
        if (!resolve_once(file))
            return ENOMEM;
        if (stat(file->given, &status) == 0) {
            place->hidden[place->hidden_count].device = status.st_dev;
            place->hidden[place->hidden_count++].inode = status.st_ino;
        }
    }
    return 0;
}

bool tenon_file_is_hidden(const tenon_place *place, const struct stat *status) {
    for (size_t i = 0; i < place->hidden_count; i++)
        if (place->hidden[i].inode == status->st_ino && place->hidden[i].device == status->st_dev)
            return true;
    return false;
}

bool tenon_place_hides(const tenon_place *top, int folder, const char *path, ino_t inode) {
    struct stat status;
    for (size_t i = 0; i < top->hidden_count; i++)
        if (top->hidden[i].inode == inode &&
            fstatat(folder, strrchr(path, '/') + 1, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            tenon_file_is_hidden(top, &status))
            return true;
    return tenon_path_is_hidden(top->folders, path);
}

int tenon_place_open(const tenon_place *top, int folder, const char *name, int flags,
                     struct stat *status) {
    int file =
        openat(folder, name,
               (flags & ~(O_CREAT | O_TRUNC)) | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return -1;
    if (fstat(file, status) < 0) {
        int cause = errno;
        close(file);
        errno = cause;
        return -1;
    }
    if (tenon_file_is_hidden(top, status)) {
        errno = EACCES; /* It stays open for good, so that its locks hold. */
        return -1;
    }
    return file;
}

bool tenon_place_holds_allowed(const tenon_place *place) {
    for (size_t i = 0; i < place->folders->count; i++) {
        const tenon_folder *folder = tenon_folders_at(place->folders, i);
        if (tenon_path_beneath(folder->real, place->path) ||
            tenon_path_beneath(folder->given, place->path))
            return true;
    }
    return false;
}

static bool leads_to(const char *path, const char *file) {
    size_t size = strlen(path);
    return !strncasecmp(file, path, size) && (!file[size] || file[size] == '/');
}

/* A link on the way to the file counts too: without it, the file's owner would open another. */
bool tenon_place_holds_hidden_file(const tenon_place *place) {
    for (size_t i = 0; i < place->folders->hidden_file_count; i++) {
        const struct hidden_file *file = &place->folders->hidden_files[i];
        if (leads_to(place->path, file->real) || leads_to(place->path, file->given))
            return true;
    }
    return false;
}
