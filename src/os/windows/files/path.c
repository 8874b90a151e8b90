/* path.c - whole paths, and the user's own folders. */
#include "native.h"

#include <stdio.h>

#include "os/access.h"

/* Gives a path of Windows' the form that it has within tenon. */
static int tidy(const char *text, char path[TENON_PATH_MAX]) {
    *path = '\0';
    const char *rest = tenon_path_take_root(path, text);
    size_t root = strlen(path), size = root + strlen(rest);
    if (!root || size >= TENON_PATH_MAX)
        return root ? ENAMETOOLONG : ENOENT;
    for (size_t at = root; at <= size; at++, rest++)
        path[at] = *rest == '\\' ? '/' : *rest;
    while (size > root && path[size - 1] == '/')
        path[--size] = '\0';
    return 0;
}

/* `count` is what the call that filled `wide` returned. */
static int tidy_wide(const wchar_t *wide, DWORD count, char path[TENON_PATH_MAX]) {
    char text[TENON_PATH_MAX + 8];
    int error = !count                   ? last_errno()
                : count >= WIDE_PATH_MAX ? ENAMETOOLONG
                                         : tenon_text_from_wide(wide, count, text, sizeof text);
    return error ? error : tidy(text, path);
}

/* Makes it absolute as any program would, which also makes NUL the device //./NUL/. */
static int make_absolute(const char *path, char absolute[TENON_PATH_MAX]) {
    wchar_t wide[WIDE_PATH_MAX], full[WIDE_PATH_MAX];
    int error = !*path ? ENOENT : tenon_path_root_size(path) ? tidy(path, absolute) : 0;
    if (!error)
        error = tenon_text_to_wide(tenon_string_of(tenon_path_root_size(path) ? absolute : path),
                                   wide, WIDE_PATH_MAX);
    return error ? error
                 : tidy_wide(full, GetFullPathNameW(wide, WIDE_PATH_MAX, full, NULL), absolute);
}

int tenon_native_path(const char *path, wchar_t native[WIDE_PATH_MAX]) {
    char absolute[TENON_PATH_MAX], text[WIDE_PATH_MAX];
    int error = make_absolute(path, absolute);
    if (error)
        return error;
    bool is_device = !strncmp(absolute, "//./", 4) || !strncmp(absolute, "//?/", 4);
    int size = is_device          ? snprintf(text, sizeof text, "/?\?%s", absolute + 3)
               : *absolute == '/' ? snprintf(text, sizeof text, "/?\?/UNC%s", absolute + 1)
                                  : snprintf(text, sizeof text, "/?\?/%s", absolute);
    size -= is_device && text[size - 1] == '/';
    error = tenon_text_to_wide((tenon_string){text, (size_t)size}, native, WIDE_PATH_MAX);
    for (wchar_t *at = native; !error && (at = wcschr(at, L'/'));)
        *at = L'\\';
    return error;
}

int tenon_native_real_path(HANDLE handle, char real[TENON_PATH_MAX]) {
    wchar_t wide[WIDE_PATH_MAX];
    return tidy_wide(wide, GetFinalPathNameByHandleW(handle, wide, WIDE_PATH_MAX, 0), real);
}

static int append(char *path, const char *rest) {
    size_t used = strlen(path), room = TENON_PATH_MAX - used;
    const char *slash = used && path[used - 1] != '/' ? "/" : "";
    return (size_t)snprintf(path + used, room, "%s%s", slash, rest) < room ? 0 : ENAMETOOLONG;
}

/* False if it does not exist, or is on a drive that cannot tell, as some RAM disks cannot. */
static bool resolve_whole(const char *path, char real[TENON_PATH_MAX]) {
    wchar_t native[WIDE_PATH_MAX];
    HANDLE file = INVALID_HANDLE_VALUE;
    bool resolved = !tenon_native_path(path, native) &&
                    !tenon_native_open(NULL, native, (struct opening){0}, &file) &&
                    !tenon_native_real_path(file, real);
    close_handle(file);
    return resolved;
}

/* Fills `real` from the longest start of `way` that resolves, and returns the rest. */
static char *resolve_start(char *way, char real[TENON_PATH_MAX]) {
    char *root_end = way + tenon_path_root_size(way), *end = way + strlen(way);
    for (;; end--) {
        char kept = *end;
        if (end > root_end && kept && kept != '/')
            continue;
        *end = '\0';
        bool resolved = resolve_whole(way, real);
        if (!resolved && end == root_end)
            tenon_path_take_root(real, way);
        *end = kept;
        if (resolved || end == root_end)
            return end + (kept == '/');
    }
}

int tenon_path_resolve(const char *path, char real[TENON_PATH_MAX]) {
    enum { MAX_LINKS = 40 };
    char way[TENON_PATH_MAX], target[TENON_PATH_MAX];
    int error = make_absolute(path, way);
    for (int links = 0; !error; links++) {
        char *rest = resolve_start(way, real), *end = rest + strcspn(rest, "/"), kept = *end;
        if (!*rest)
            break;
        tenon_file folder;
        *end = '\0';
        bool dangles = !tenon_path_open(real, TENON_OPEN_FOLDER, &folder) && links < MAX_LINKS &&
                       !tenon_entry_read_link(folder, rest, target);
        *end = kept;
        tenon_file_close(&folder);
        if (!dangles)
            return append(real, rest);
        if (tenon_path_root_size(target))
            *real = '\0';
        if (!(error = append(real, target)) && !(error = append(real, end + (kept == '/'))))
            error = make_absolute(real, way);
    }
    return error;
}

int tenon_user_folder(enum tenon_user_folder which, char path[TENON_PATH_MAX]) {
    static const struct {
        const char *variable, *in_home;
    } folders[] = {
        [TENON_USER_HOME] = {"USERPROFILE", NULL},
        [TENON_USER_SETTINGS] = {"APPDATA", "AppData/Roaming"},
        [TENON_USER_DATA] = {"LOCALAPPDATA", "AppData/Local"},
        [TENON_USER_STATE] = {"LOCALAPPDATA", "AppData/Local"},
    };
    char text[TENON_PATH_MAX];
    if (!uv_os_getenv(folders[which].variable, text, &(size_t){sizeof text}) && !tidy(text, path))
        return 0;
    int failure = uv_os_homedir(text, &(size_t){sizeof text});
    if (failure || tidy(text, path))
        return failure == UV_ENOMEM ? ENOMEM : ENOENT;
    return folders[which].in_home ? append(path, folders[which].in_home) : 0;
}

int tenon_path_check_writable(const char *path) {
    char absolute[TENON_PATH_MAX];
    wchar_t native[WIDE_PATH_MAX];
    HANDLE opened = INVALID_HANDLE_VALUE;
    int error = make_absolute(path, absolute);
    if (error || (error = tenon_native_path(absolute, native)))
        return error;
    struct opening how = {.access = FILE_WRITE_DATA, .options = FILE_NON_DIRECTORY_FILE};
    error = tenon_native_open(NULL, native, how, &opened);
    if (error == ENOENT) {
        wcsrchr(native, L'\\')[1] = L'\0';
        how = (struct opening){.access = FILE_ADD_FILE, .options = FILE_DIRECTORY_FILE};
        error = tenon_native_open(NULL, native, how, &opened);
    }
    close_handle(opened);
    return error == ETXTBSY ? 0 : error; /* it is in use now, which shows nothing about later */
}
