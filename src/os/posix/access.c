#include "os/access.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <tenon/tenon.h>
#include <unistd.h>

int tenon_path_check_writable(const char *path) {
    tenon_file_info info;
    int error = tenon_path_describe(path, &info);
    if (error && error != ENOENT)
        return error;
    if (info.type == TENON_FILE_FOLDER)
        return EISDIR;
    char copy[TENON_PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return access(error ? dirname(copy) : path, W_OK) ? errno : 0;
}
