/* find.c - finding a program by PATH and PATHEXT, and never in the working folder. */
#include <stdio.h>
#include <uv.h>

#include "os/windows/convert.h"
#include "os/windows/process/spawn.h"

enum { MOST_IN_VARIABLE = 3 * 32767 + 1 };

enum tenon_program_kind tenon_program_kind_of(const char *path) {
    const char *dot = strrchr(path, '.');
    tenon_string extension = tenon_string_of(dot ? dot : "");
    if (tenon_ascii_is(extension, ".exe") || tenon_ascii_is(extension, ".com"))
        return TENON_EXECUTABLE;
    if (tenon_ascii_is(extension, ".cmd") || tenon_ascii_is(extension, ".bat"))
        return TENON_BATCH_FILE;
    return TENON_NO_PROGRAM;
}

/* Takes the next entry off the front of a list, without the quotes that it may have. */
static bool next_entry(const char **rest, tenon_string *entry) {
    *rest += strspn(*rest, ";");
    bool is_quoted = **rest == '"';
    *entry = (tenon_string){*rest + is_quoted, strcspn(*rest + is_quoted, is_quoted ? "\"" : ";")};
    *rest = entry->data + entry->size;
    *rest += strcspn(*rest, ";");
    return entry->size || is_quoted;
}

void tenon_process_search_path(tenon_buffer *out) {
    tenon_buffer variable = {0};
    char *room = tenon_buffer_reserve(&variable, MOST_IN_VARIABLE);
    const char *rest = room && !uv_os_getenv("PATH", room, &(size_t){MOST_IN_VARIABLE}) ? room : "";
    const char *separator = "";
    for (tenon_string folder; next_entry(&rest, &folder);) {
        if (folder.size < strlen("C:/") || !tenon_path_is_absolute(folder.data) ||
            memchr(folder.data, ';', folder.size))
            continue;
        tenon_buffer_printf(out, "%s%.*s", separator, (int)folder.size, folder.data);
        separator = ";";
    }
    out->failed |= variable.failed;
    tenon_buffer_free(&variable);
}

/* Returns the better of `error` and what `start` and `extension` name, which then is in `path`. */
static int consider(const char *start, tenon_string extension, int error, char *path) {
    char candidate[TENON_PATH_MAX];
    int size =
        snprintf(candidate, sizeof candidate, "%s%.*s", start, (int)extension.size, extension.data);
    /* By its attributes, since an app's alias, such as winget.exe, cannot be opened. */
    wchar_t wide[TENON_PATH_MAX];
    if (size >= TENON_PATH_MAX ||
        tenon_text_to_wide(tenon_string_of(candidate), wide, TENON_COUNT(wide)))
        return error;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return error;
    bool runs = tenon_program_kind_of(candidate) && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
    if (runs || error == ENOENT)
        strcpy(path, candidate);
    return runs ? 0 : EACCES;
}

/* Beside npm.cmd lies a shell script named npm, so what cannot be run is passed over. */
static int find_by_extension(const char *start, int error, char *path) {
    char extensions[1024];
    const char *rest = uv_os_getenv("PATHEXT", extensions, &(size_t){sizeof extensions})
                           ? ".com;.exe;.bat;.cmd"
                           : extensions;
    error = consider(start, tenon_string_of(""), error, path);
    for (tenon_string extension; error && next_entry(&rest, &extension);)
        error = consider(start, extension, error, path);
    return error;
}

int tenon_process_find(const char *name, char path[TENON_PATH_MAX]) {
    if (strpbrk(name, "/\\:"))
        return find_by_extension(name, ENOENT, path);
    tenon_buffer folders = {0};
    tenon_process_search_path(&folders);
    int error = ENOENT;
    const char *rest = tenon_buffer_string(&folders).data;
    for (tenon_string folder; error && next_entry(&rest, &folder);) {
        char start[TENON_PATH_MAX];
        const char *separator = strchr("/\\", folder.data[folder.size - 1]) ? "" : "\\";
        if (snprintf(start, sizeof start, "%.*s%s%s", (int)folder.size, folder.data, separator,
                     name) < TENON_PATH_MAX)
            error = find_by_extension(start, error, path);
    }
    tenon_buffer_free(&folders);
    return error;
}
