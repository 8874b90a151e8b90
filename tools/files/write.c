/* write.c - writing and appending to files, and making folders. */
#include "encoding.h"
#include "handlers.h"
#include "io.h"
#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

tenon_result files_write(tenon_call *call, const struct files_write_args *args) {
    tenon_result success = files_success(call, "Successfully wrote to %s", args->path);
    TENON_STEP(success);
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_WRITABLE | TENON_FIND_NEW));
    TENON_STEP(files_need_file_name(&target));
    TENON_STEP(files_save(&target, args->content));
    return success;
}

/* Takes a partial append back, unless another process has added to the file meanwhile. */
static int append(const struct target *target, tenon_string bytes) {
    off_t size = target->place.status.st_size;
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = write(target->file, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR) {
            int error = errno;
            if (done && lseek(target->file, 0, SEEK_END) == size + (off_t)done &&
                ftruncate(target->file, size) < 0)
                return errno;
            return error;
        }
        done += put < 0 ? 0 : (size_t)put;
    }
    return 0;
}

/* Opens the file to append, and reads its first bytes if it may be read. */
static tenon_result open_to_append(struct target *target, tenon_buffer *start) {
    tenon_place *place = &target->place;
    TENON_STEP(files_need_regular(target));
    target->file =
        tenon_place_open(place, place->folder, place->name, O_RDWR | O_APPEND, &place->status);
    if (target->file < 0 && errno != EACCES)
        return files_check(target, "write", errno);
    if (target->file < 0)
        return files_open(target, O_WRONLY | O_APPEND);
    TENON_STEP(files_need_regular(target));
    return files_check(target, "read", files_read_at(target->file, 0, 4, start));
}

tenon_result files_append(tenon_call *call, const struct files_append_args *args) {
    tenon_result success = files_success(call, "Successfully appended to %s", args->path);
    TENON_STEP(success);
    TARGET(target, call, args->path);
    TENON_STEP(files_find(&target, TENON_FIND_WRITABLE | TENON_FIND_NEW));
    TENON_STEP(files_need_file_name(&target));

    SCOPED(tenon_buffer_free) tenon_buffer start = {0};
    if (target.place.exists)
        TENON_STEP(open_to_append(&target, &start));
    struct encoding encoding;
    TENON_STEP(files_choose_encoding(call, args->encoding, (tenon_string){start.data, start.size},
                                     &encoding));

    tenon_string text = args->content, bytes;
    if (encoding.needs_mark && !target.place.status.st_size && !files_mark_size(text)) {
        tenon_buffer_puts(&start, FILES_BOM);
        tenon_buffer_append(&start, text.data, text.size);
        text = tenon_buffer_string(&start);
    }
    if (start.failed)
        return tenon_no_memory(call);
    TENON_STEP(files_encode(&target, &encoding, text, &bytes));
    TENON_STEP(target.place.exists ? files_check(&target, "append to", append(&target, bytes))
                                   : files_save(&target, bytes));
    return success;
}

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

tenon_result files_create_directory(tenon_call *call, const struct files_path_args *args) {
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
