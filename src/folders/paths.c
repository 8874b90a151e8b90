/* paths.c - paths as text. Nothing here looks at the disk. */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>

const char *tenon_path_beneath(const char *path, const char *folder) {
    size_t size = folder[1] ? strlen(folder) : 0;
    if (strncmp(path, folder, size) || (path[size] && path[size] != '/'))
        return NULL;
    return path + size + (path[size] == '/');
}

int tenon_path_step(char *path, const char *component, size_t size) {
    if (size == 2 && !memcmp(component, "..", 2)) {
        char *slash = strrchr(path, '/');
        slash[slash == path] = '\0';
    } else if (size > 1 || (size == 1 && *component != '.')) {
        size_t used = path[1] ? strlen(path) : 0;
        if (used + 1 + size >= TENON_PATH_MAX)
            return ENAMETOOLONG;
        path[used] = '/';
        memcpy(path + used + 1, component, size);
        path[used + 1 + size] = '\0';
    }
    return 0;
}

int tenon_path_follow(char *path, const char *way) {
    if (*way == '/')
        memcpy(path, "/", 2);
    while (*way) {
        size_t size = strcspn(way, "/");
        int fault = tenon_path_step(path, way, size);
        if (fault)
            return fault;
        way += size + (way[size] == '/');
    }
    return 0;
}

int tenon_path_absolute(char *path, const char *sent, const char *start) {
    memcpy(path, "/", 2);
    if (sent[0] == '/')
        return tenon_path_follow(path, sent);

    if (sent[0] == '~' && (!sent[1] || sent[1] == '/')) {
        start = getenv("HOME");
        if (!start || *start != '/')
            return FAULT_NO_HOME;
        sent += 1 + strspn(sent + 1, "/");
    }
    int fault = start ? tenon_path_follow(path, start) : FAULT_NO_START;
    return fault ? fault : tenon_path_follow(path, sent);
}
