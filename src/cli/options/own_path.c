#include "cli/options/own_path.h"

#include <uv.h>

#include "folders/folders.h"

static bool leads_to(const char *path, const char *real) {
    char resolved[TENON_PATH_MAX];
    return !tenon_path_resolve(path, resolved) && strcmp(resolved, real) == 0;
}

bool tenon_own_path(char *path, const char *invoked_as, tenon_error *error) {
    /* Taken on trust, because a watched file may already have been replaced. */
    if (*invoked_as == '/' && !tenon_process_find(invoked_as, path))
        return true;

    char real[TENON_PATH_MAX];
    size_t size = sizeof real;
    int fault = uv_exepath(real, &size);
    if (fault)
        return tenon_error_set(error, "cannot find this program's file: %s", uv_strerror(fault));
    bool found = strchr(invoked_as, '/') ? tenon_folders_absolute(path, invoked_as, NULL)
                                         : !tenon_process_find(invoked_as, path);
    if (!found || !leads_to(path, real))
        memcpy(path, real, size + 1);
    return true;
}
