/* create_directory.c - making a folder, with its parents. */
#include "answer.h"
#include "io.h"
#include "parameters.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Makes each folder of `path` in the one before it, or else none. */
static int make_folders(const tenon_place *top, int folder, char *path) {
    char *slash = strchr(path, '/');
    if (slash)
        *slash = '\0';
    bool made = mkdirat(folder, path, 0777) == 0;
    if (!made && errno != EEXIST)
        return errno;
    if (made && !slash)
        return 0;

    struct stat status;
    SCOPED(files_close_descriptor)
    int inner = tenon_place_open(top, folder, path, O_RDONLY | O_DIRECTORY, &status);
    int error = inner < 0 ? errno : slash ? make_folders(top, inner, slash + 1) : 0;
    if (error && made)
        unlinkat(folder, path, AT_REMOVEDIR);
    return error;
}

static tenon_result files_create_directory(tenon_call *call, const struct files_path_args *args) {
    tenon_result success = files_success(call, "Successfully created directory %s", args->path);
    TENON_STEP(success);
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_WRITABLE | TENON_FIND_NEW_PARENTS));
    if (target.place.exists && !S_ISDIR(target.place.status.st_mode))
        return files_refuse(&target,
                            "already exists, and is not a directory. Choose another name.");
    if (target.place.exists)
        return success;

    char missing[TENON_PATH_MAX];
    memcpy(missing, target.place.name, strlen(target.place.name) + 1);
    TENON_STEP(
        files_check(&target, "create", make_folders(&target.place, target.place.folder, missing)));
    return success;
}

TENON_EXTERN_TOOL(files_create_directory, (writes, takes(files_path_args)),
    "Creates a directory, with any missing parents. Succeeds if it exists already.",
    .key = "create_directory", .title = "Create a directory", .additive = true, .idempotent = true);
