/* path.c - whole paths, and the user's own folders. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "os/posix/status.h"

int tenon_path_describe(const char *path, tenon_file_info *info) {
    struct stat status;
    return info_from_status(stat(path, &status), &status, info);
}

bool tenon_path_is_within(const char *path, const char *folder) {
    size_t size = strcmp(folder, "/") ? strlen(folder) : 0;
    return !strncmp(path, folder, size) && (!path[size] || path[size] == '/');
}

static int append(char *path, const char *rest) {
    size_t used = strlen(path), room = TENON_PATH_MAX - used;
    const char *slash = used && path[used - 1] != '/' ? "/" : "";
    return (size_t)snprintf(path + used, room, "%s%s", slash, rest) < room ? 0 : ENAMETOOLONG;
}

static int resolve(const char *path, char *real, int *links) {
    enum { MAX_LINKS = 40 };
    if (realpath(path, real))
        return 0;
    size_t size = strlen(path);
    if (errno == ENOMEM || errno == ENAMETOOLONG || !strcmp(path, ".") || !size)
        return errno;

    /* The folder is resolved by itself, and the last name taken as it is or as it points. */
    char *folder = malloc(size + 1 + TENON_PATH_MAX);
    if (!folder)
        return ENOMEM;
    char *target = (char *)memcpy(folder, path, size + 1) + size + 1;
    while (size > 1 && folder[size - 1] == '/')
        folder[--size] = '\0';
    bool dangles = *links < MAX_LINKS && !tenon_entry_read_link(AT_FDCWD, folder, target);
    char *slash = strrchr(folder, '/');
    const char *name = dangles ? target : slash ? slash + 1 : folder;
    if (slash)
        *slash = '\0';
    int error = resolve(!slash ? "." : *folder ? folder : "/", real, links);
    if (*name == '/')
        *real = '\0';
    if (!error)
        error = append(real, name);
    if (!error && dangles) {
        ++*links;
        error = resolve(memcpy(target, real, strlen(real) + 1), real, links);
    }
    free(folder);
    return error;
}

int tenon_path_resolve(const char *path, char real[TENON_PATH_MAX]) {
    return resolve(path, real, &(int){0});
}

int tenon_user_folder(enum tenon_user_folder which, char path[TENON_PATH_MAX]) {
    static const struct {
        const char *variable, *in_home;
    } folders[] = {
        [TENON_USER_HOME] = {NULL, NULL},
#ifdef __APPLE__
        [TENON_USER_SETTINGS] = {NULL, "Library/Application Support"},
#else
        [TENON_USER_SETTINGS] = {"XDG_CONFIG_HOME", ".config"},
#endif
        [TENON_USER_DATA] = {"XDG_DATA_HOME", ".local/share"},
        [TENON_USER_STATE] = {"XDG_STATE_HOME", ".local/state"},
    };
    const char *chosen = folders[which].variable ? getenv(folders[which].variable) : NULL;
    *path = '\0';
    if (chosen && *chosen == '/') /* the specification says to ignore any other */
        return append(path, chosen);
    int error = -uv_os_homedir(path, &(size_t){TENON_PATH_MAX});
    uv_passwd_t user;
    if (!error && !*path && !(error = -uv_os_get_passwd(&user))) { /* HOME is set to nothing */
        error = append(path, user.homedir);
        uv_os_free_passwd(&user);
    }
    if (error || *path != '/')
        return tenon_is_shortage(error) ? error : ENOENT;
    return folders[which].in_home ? append(path, folders[which].in_home) : 0;
}
