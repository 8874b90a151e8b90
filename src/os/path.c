/* path.c - whole files by their paths, on any system. */
#include <errno.h>
#include <stdio.h>
#include <tenon/tenon.h>

#include "os/beneath.h"

bool tenon_file_is_unchanged(const tenon_file_info *before, const tenon_file_info *now) {
    return tenon_file_id_equal(before->id, now->id) && before->size == now->size &&
           before->mode == now->mode && before->modified.tv_sec == now->modified.tv_sec &&
           before->modified.tv_nsec == now->modified.tv_nsec;
}

int tenon_path_read(const char *path, size_t limit, tenon_buffer *out) {
    tenon_file file;
    int error = tenon_path_open(path, TENON_OPEN_READ, &file);
    if (!error)
        error = tenon_file_read_all(file, limit, out);
    tenon_file_close(&file);
    return error;
}

/* Fills `parent` with the folder that holds `path`, and returns its name there. */
static const char *split(const char *path, char parent[TENON_PATH_MAX]) {
    size_t root = tenon_path_root_size(path), start = strlen(path);
    while (start > root && !strchr(tenon_path_separators, path[start - 1]))
        start--;
    int size = start ? (int)(start - (start > root)) : 1;
    (void)snprintf(parent, TENON_PATH_MAX, "%.*s", size, start ? path : ".");
    return path + start;
}

static int replace_in(tenon_file folder, const char *name, tenon_string bytes) {
    tenon_file_info old;
    tenon_file model = TENON_NO_FILE;
    tenon_draft draft = TENON_NO_DRAFT;
    int error = tenon_entry_describe(folder, name, &old);
    if (old.type == TENON_FILE_FOLDER)
        return EISDIR;
    if (!error || error == ENOENT)
        error = tenon_draft_begin(&draft, folder, TENON_OPEN_PRIVATE);
    if (!error)
        error = tenon_file_write(draft.file, 0, bytes);
    if (!error && old.type == TENON_FILE_REGULAR)
        error = tenon_entry_open(folder, name, TENON_OPEN_READ, &model);
    if (model != TENON_NO_FILE)
        error = tenon_file_copy_metadata(
            model, draft.file, TENON_COPY_OWNER | TENON_COPY_PERMISSIONS | TENON_COPY_ATTRIBUTES);
    if (!error)
        error = tenon_draft_publish(&draft, name, old.type ? &old : NULL);
    tenon_draft_discard(&draft);
    tenon_file_close(&model);
    return error ? error : tenon_folder_sync(folder);
}

int tenon_path_replace(const char *path, tenon_string bytes) {
    char parent[TENON_PATH_MAX];
    if (strlen(path) >= sizeof parent)
        return ENAMETOOLONG;
    const char *name = split(path, parent);
    tenon_file folder;
    int error = tenon_path_open(parent, TENON_OPEN_FOLDER, &folder);
    if (!error)
        error = replace_in(folder, name, bytes);
    tenon_file_close(&folder);
    return error;
}

int tenon_path_make_folders(const char *path) {
    char parent[TENON_PATH_MAX];
    tenon_file_info info;
    int error = tenon_path_describe(path, &info);
    if (error != ENOENT)
        return error || info.type == TENON_FILE_FOLDER ? error : ENOTDIR;
    const char *name = split(path, parent);
    if (!strcmp(parent, path))
        return ENOENT;

    tenon_file folder = TENON_NO_FILE;
    error = tenon_path_make_folders(parent);
    if (!error && *name)
        error = tenon_path_open(parent, TENON_OPEN_FOLDER, &folder);
    if (!error && *name)
        error = tenon_entry_make_folder(folder, name, TENON_OPEN_PRIVATE);
    if (!error && *name)
        error = tenon_folder_sync(folder);
    tenon_file_close(&folder);
    return error == EEXIST ? 0 : error;
}

bool tenon_path_is_separator(char byte) {
    return byte && strchr(tenon_path_separators, byte);
}

/* Where there are drives, a lone separator is the root of the current one. */
bool tenon_path_is_absolute(const char *path) {
    bool has_drives = tenon_path_root_size("C:/") > 0;
    return tenon_path_root_size(path) > (has_drives ? 1U : 0U);
}
