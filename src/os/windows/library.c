#include "os/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>

#include "os/windows/convert.h"

/* What the library itself needs is looked for beside it and in System32, and never in the working
 * folder, where a tool may have written. */
static bool load(const char *path, uv_lib_t *library) {
    wchar_t wide[TENON_PATH_MAX];
    if (tenon_text_to_wide(tenon_string_of(path), wide, TENON_COUNT(wide)))
        return false;
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    library->handle = LoadLibraryExW(
        wide, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return library->handle;
}

/* Each build system has its own name for what Linux calls libNAME.so.N. */
static bool load_from(tenon_string folder, tenon_string name, const char *version,
                      uv_lib_t *library) {
    const char *const spellings[][3] = {
        {"lib", "-", version}, {"lib", "", ""}, {"", "", ""}, {"", "lib", version}, {"", "lib", ""},
    };
    for (size_t i = 0; i < TENON_COUNT(spellings); i++) {
        char path[TENON_PATH_MAX];
        snprintf(path, sizeof path, "%.*s\\%s%.*s%s%s.dll", (int)folder.size, folder.data,
                 spellings[i][0], (int)name.size, name.data, spellings[i][1], spellings[i][2]);
        if (load(path, library))
            return true;
    }
    return false;
}

static bool search(tenon_string name, const char *version, uv_lib_t *library) {
    char program[TENON_PATH_MAX];
    tenon_buffer folders = {0};
    if (!uv_exepath(program, &(size_t){sizeof program}))
        tenon_buffer_printf(&folders, "%.*s;", (int)(strrchr(program, '\\') - program), program);
    tenon_process_search_path(&folders);
    bool found = false;
    for (const char *rest = tenon_buffer_string(&folders).data; *rest && !found;) {
        tenon_string folder = {rest, strcspn(rest, ";")};
        found = load_from(folder, name, version, library);
        rest += folder.size + (rest[folder.size] == ';');
    }
    tenon_buffer_free(&folders);
    return found;
}

bool tenon_library_open(const char *file, uv_lib_t *library) {
    *library = (uv_lib_t){0};
    const char *suffix = strstr(file, ".so.");
    if (!suffix || strpbrk(file, "/\\") || strncmp(file, "lib", strlen("lib")) != 0)
        return !uv_dlopen(file, library);

    tenon_string name = {file + strlen("lib"), (size_t)(suffix - file) - strlen("lib")};
    if (search(name, suffix + strlen(".so."), library))
        return true;
    enum { ROOM = 256 };
    library->errmsg = LocalAlloc(0, ROOM); /* as uv_dlclose frees it */
    if (library->errmsg)
        snprintf(library->errmsg, ROOM,
                 "no DLL of %.*s could be loaded from the program's folder or from PATH",
                 (int)name.size, name.data);
    return false;
}
