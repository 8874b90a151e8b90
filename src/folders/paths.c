/* paths.c - paths as text. Nothing here looks at the disk. */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>

bool tenon_path_is_root(const char *path) {
    return !path[tenon_path_root_size(path)];
}

const char *tenon_path_name(const char *path) {
    return strrchr(path, '/') + 1;
}

void tenon_path_copy(char *path, const char *from) {
    memcpy(path, from, strlen(from) + 1);
}

char *tenon_path_create(const char *from) {
    char *path = malloc(strlen(from) + 1);
    if (path)
        tenon_path_copy(path, from);
    return path;
}

void tenon_path_up(char *path) {
    size_t root = tenon_path_root_size(path), slash = (size_t)(tenon_path_name(path) - 1 - path);
    path[slash < root ? root : slash] = '\0';
}

const char *tenon_path_beneath(const char *path, const char *folder) {
    size_t size = strlen(folder) - tenon_path_is_root(folder);
    if (!tenon_path_starts_alike(path, folder, size) || (path[size] && path[size] != '/'))
        return NULL;
    return path + size + (path[size] == '/');
}

tenon_string tenon_path_take_name(const char **way) {
    tenon_string name = {*way, strcspn(*way, tenon_path_separators)};
    *way += name.size + strspn(*way + name.size, tenon_path_separators);
    return name;
}

int tenon_path_step(char *path, tenon_string name) {
    if (tenon_string_is(name, "..")) {
        tenon_path_up(path);
    } else if (name.size && !tenon_string_is(name, ".")) {
        size_t used = strlen(path) - tenon_path_is_root(path);
        if (used + 1 + name.size >= TENON_PATH_MAX)
            return ENAMETOOLONG;
        path[used] = '/';
        memcpy(path + used + 1, name.data, name.size);
        path[used + 1 + name.size] = '\0';
    }
    return 0;
}

int tenon_path_follow(char *path, const char *way) {
    int fault = 0;
    for (way = tenon_path_take_root(path, way); *way && !fault;)
        fault = tenon_path_step(path, tenon_path_take_name(&way));
    return fault;
}

const char *tenon_path_in_url(const char *url) {
    static const char local[] = "file://localhost/";
    if (!tenon_ascii_starts_with(tenon_string_of(url), "file:/"))
        return NULL;
    if (tenon_ascii_starts_with(tenon_string_of(url), local))
        url += strlen(local) - 1;
    else
        url += strlen(strncmp(url + strlen("file:"), "///", 3) ? "file:" : "file://");
    if (url[1] != '/')
        return url;
    /* What is left is another machine's share, or file://C:/, which is wrong but common. */
    if (tenon_path_root_size(url + 2) > 1)
        return url + 2;
    return tenon_path_root_size(url) > 1 ? url : NULL;
}

int tenon_path_absolute(char *path, const char *sent, const char *start) {
    char home[TENON_PATH_MAX];
    const char *rest = sent;
    if (tenon_path_root_size(sent))
        return tenon_path_follow(path, sent);
    if (tenon_string_is(tenon_path_take_name(&rest), "~")) {
        if (tenon_user_folder(TENON_USER_HOME, home))
            return FAULT_NO_HOME;
        start = home;
        sent = rest;
    }
    int fault = start ? tenon_path_follow(path, start) : FAULT_NO_START;
    return fault ? fault : tenon_path_follow(path, sent);
}
