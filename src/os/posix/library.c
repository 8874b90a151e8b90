#include "os/library.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#ifdef __APPLE__
/* By whole paths: a bare name would be looked for in the current folder, where a tool may have
 * written. The system's own libraries do not all have a number in their names. */
static bool open_dylib(const char *name, int size, const char *version, uv_lib_t *library) {
    static const char *const folders[] = {"/usr/lib", "/opt/homebrew/lib", "/usr/local/lib",
                                          "/opt/local/lib"};
    char path[PATH_MAX];
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        snprintf(path, sizeof path, "%s/%.*s%s.dylib", folders[i], size, name, version);
        if (!uv_dlopen(path, library))
            return true;
        uv_dlclose(library);
    }
    snprintf(path, sizeof path, "/usr/lib/%.*s.dylib", size, name);
    return !uv_dlopen(path, library);
}
#endif

bool tenon_library_open(const char *file, uv_lib_t *library) {
#ifdef __APPLE__
    const char *suffix = strstr(file, ".so.");
    if (suffix && !strchr(file, '/'))
        return open_dylib(file, (int)(suffix - file), suffix + strlen(".so"), library);
#endif
    return !uv_dlopen(file, library);
}
