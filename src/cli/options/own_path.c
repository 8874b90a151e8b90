#include "cli/options/own_path.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

#include "folders/folders.h"

static bool leads_to(const char *path, const char *real) {
    char resolved[TENON_PATH_MAX];
    return realpath(path, resolved) && strcmp(resolved, real) == 0;
}

static bool find_on_path(char *path, const char *name, const char *real) {
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        int size = (int)strcspn(at, ":");
        if (snprintf(path, TENON_PATH_MAX, "%.*s/%s", size, at, name) < TENON_PATH_MAX &&
            *path == '/' && leads_to(path, real))
            return true;
        at += size;
    }
    return false;
}

bool tenon_own_path(char *path, const char *invoked_as, tenon_error *error) {
    /* Taken on trust, because a watched file may already have been replaced. */
    if (*invoked_as == '/' && access(invoked_as, X_OK) == 0 &&
        snprintf(path, TENON_PATH_MAX, "%s", invoked_as) < TENON_PATH_MAX)
        return true;

    char real[TENON_PATH_MAX];
    size_t size = sizeof real;
    int fault = uv_exepath(real, &size);
    if (fault)
        return tenon_error_set(error, "cannot find this program's file: %s", uv_strerror(fault));
    bool found = strchr(invoked_as, '/')
                     ? tenon_folders_absolute(path, invoked_as, NULL) && leads_to(path, real)
                     : find_on_path(path, invoked_as, real);
    if (!found)
        memcpy(path, real, size + 1);
    return true;
}
