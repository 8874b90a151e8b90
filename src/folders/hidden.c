/* hidden.c - what is kept out of the allowed folders.
 *
 * Globs hide by path. A toolset's own file is hidden by path and by inode too.
 */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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
           tenon_glob_matches(hidden->glob, tenon_string_of(as_given));
}

static bool is_hidden_by_glob(const tenon_folders *folders, const char *path) {
    for (size_t i = 0; i < folders->glob_count; i++) {
        const struct hidden_glob *hidden = &folders->globs[i];
        if (*hidden->pattern == '/' && tenon_glob_matches(hidden->glob, tenon_string_of(path)))
            return true;
        for (size_t k = 0; k < folders->count; k++)
            if (hides_from(hidden, tenon_folders_at(folders, k), path))
                return true;
    }
    return false;
}

bool tenon_path_is_hidden(const tenon_folders *folders, const char *path) {
    return is_hidden_by_glob(folders, path) || tenon_path_is_own_file(path);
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
    return is_hidden_by_glob(top->folders, path) ||
           (top->holds_hidden_file && tenon_path_is_own_file(path));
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

int tenon_place_open_entry(const tenon_place *top, tenon_file folder, const char *name, int flags,
                           tenon_file *file, tenon_file_info *info) {
    struct stat status;
    int error = tenon_entry_open(folder, name, flags & ~(TENON_OPEN_CREATE | TENON_OPEN_NEW), file);
    if (!error)
        error = tenon_file_describe_natively(*file, info, &status);
    if (error) {
        tenon_file_close(file);
    } else if (tenon_file_is_hidden(top, &status)) {
        *file = TENON_NO_FILE; /* It stays open for good, so that its locks hold. */
        error = EACCES;
    }
    return error;
}

bool tenon_place_holds_hidden_file(const tenon_place *place) {
    return place->holds_hidden_file;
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
