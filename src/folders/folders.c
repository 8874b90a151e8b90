/* folders.c - the set of allowed folders.
 *
 * It holds paths, and each call opens its folder anew. A descriptor kept from the start would go
 * on serving a folder that the user has since renamed or replaced, and would keep its disk busy.
 */
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool out_of_memory(tenon_error *error) {
    return tenon_error_set(error, "out of memory");
}

/* A path from the command line, where a relative one starts at the working directory. */
static int make_absolute(char *path, const char *named) {
    char start[TENON_PATH_MAX];
    if (!*named)
        return ENOENT;
    return tenon_path_absolute(path, named, *named == '/' ? NULL : getcwd(start, sizeof start));
}

static const char *describe(int fault) {
    if (fault == FAULT_NO_HOME)
        return "HOME is not set";
    return fault == FAULT_NO_START ? "the working directory is gone" : strerror(fault);
}

bool tenon_folders_absolute(char *path, const char *named, tenon_error *error) {
    int fault = make_absolute(path, named);
    return !fault || tenon_error_set(error, "cannot use the path '%s': %s", named, describe(fault));
}

/* Paths are judged as they really are. So where the start of `pattern`, taken from `folder`, is a
 * symlink or another spelling, this hides what it really names too. False without memory. */
static bool hide_as_resolved(tenon_folders *folders, const char *folder, const char *pattern) {
    char way[TENON_PATH_MAX + TENON_GLOB_MAX_BYTES + 1], real[TENON_PATH_MAX];
    int whole = snprintf(way, sizeof way, "%s%s%s", folder[1] ? folder : "",
                         *pattern == '/' ? "" : "/", pattern);
    while (*way && !realpath(way, real)) {
        if (errno == ENOMEM)
            return false;
        *strrchr(way, '/') = '\0';
    }
    size_t unresolved = (size_t)whole - strlen(way);
    if (!*way || unresolved >= strlen(pattern) || !strcmp(way, real))
        return true;

    tenon_buffer glob = {0};
    for (const char *at = real; *at; at++) {
        if (strchr("*?[{(\\", *at))
            tenon_buffer_putc(&glob, '\\');
        tenon_buffer_putc(&glob, *at);
    }
    tenon_buffer_puts(&glob, pattern + strlen(pattern) - unresolved);
    const char *text = tenon_buffer_string(&glob).data;
    bool hidden = !glob.failed && tenon_folders_hide_glob(folders, text, NULL);
    tenon_buffer_free(&glob);
    return hidden;
}

/* From a folder that is about to be added, and absolute globs from the top as well, once. */
static bool resolve_globs(tenon_folders *folders, const char *folder) {
    bool whole = true;
    for (size_t i = 0, count = folders->glob_count; i < count && whole; i++) {
        const char *pattern = folders->globs[i].pattern;
        if (!folders->globs[i].by_name)
            whole = hide_as_resolved(folders, folder, pattern);
        if (whole && *pattern == '/' && !folders->count)
            whole = hide_as_resolved(folders, "/", pattern);
    }
    return whole;
}

static bool add_folder(tenon_folders *folders, const char *path, bool read_only,
                       tenon_error *error) {
    char given[TENON_PATH_MAX], real[TENON_PATH_MAX];
    struct stat status = {0};
    int fault = make_absolute(given, path);
    if (!fault && (!realpath(given, real) || stat(real, &status) < 0))
        fault = errno;
    if (!fault && !S_ISDIR(status.st_mode))
        fault = ENOTDIR;
    if (!fault && access(real, X_OK) < 0)
        fault = errno;
    if (fault)
        return tenon_error_set(error, "cannot use the folder '%s': %s", path, describe(fault));

    if (!resolve_globs(folders, real))
        return out_of_memory(error);

    struct allowed_folder *all = realloc(folders->allowed, (folders->count + 1) * sizeof *all);
    if (!all)
        return out_of_memory(error);
    folders->allowed = all;

    size_t given_size = strlen(given) + 1, real_size = strlen(real) + 1;
    char *both = malloc(given_size + real_size);
    if (!both)
        return out_of_memory(error);
    memcpy(both, given, given_size);
    memcpy(both + given_size, real, real_size);
    all[folders->count++] =
        (struct allowed_folder){{both, both + given_size, read_only}, status.st_ino};
    return true;
}

bool tenon_folders_allow(tenon_folders *folders, const char *path, bool read_only,
                         tenon_error *error) {
    bool added = add_folder(folders, path, read_only, error);
    folders->first_skipped |= !folders->count;
    return added;
}

bool tenon_folders_hide_glob(tenon_folders *folders, const char *glob, tenon_error *error) {
    size_t size = strlen(glob);
    while (size && glob[size - 1] == '/')
        size--;
    if (!size || *glob == '!')
        return tenon_error_set(error, "cannot hide '%s': give a name or a glob such as '*.pem'",
                               glob);

    struct hidden_glob *all = realloc(folders->globs, (folders->glob_count + 1) * sizeof *all);
    if (!all)
        return out_of_memory(error);
    folders->globs = all;

    /* The shell leaves a quoted ~ alone, and a glob that hid nothing would go unnoticed. */
    char from_home[TENON_PATH_MAX];
    bool at_home = *glob == '~' && (size == 1 || glob[1] == '/');
    int fault = at_home ? make_absolute(from_home, glob) : 0;
    if (fault)
        return tenon_error_set(error, "cannot hide '%s': %s", glob, describe(fault));
    char *pattern = at_home ? strdup(from_home) : strndup(glob, size);
    if (!pattern)
        return out_of_memory(error);

    tenon_error why;
    tenon_glob *compiled = tenon_glob_create(pattern, TENON_GLOB_ANY_CASE, &why);
    if (!compiled) {
        free(pattern);
        return tenon_error_set(error, "cannot hide '%s': %s", glob, why.message);
    }
    all[folders->glob_count++] = (struct hidden_glob){pattern, compiled, !strchr(pattern, '/')};
    return true;
}

bool tenon_folders_hide_file(tenon_folders *folders, const char *path, tenon_error *error) {
    char given[TENON_PATH_MAX];
    int fault = make_absolute(given, path);
    if (fault)
        return tenon_error_set(error, "cannot hide '%s': %s", path, describe(fault));
    folders->owns_files = true;
    fault = tenon_own_files_add(folders, given);
    if (fault == ENOSPC)
        return tenon_error_set(error, "cannot hide more than %d files", TENON_MAX_HIDDEN_FILES);
    return !fault || out_of_memory(error);
}

tenon_folders *tenon_folders_create(const tenon_folders *model) {
    tenon_folders *folders = calloc(1, sizeof *folders);
    if (!folders)
        return NULL;
    atomic_init(&folders->users, 1);

    char home[TENON_PATH_MAX], real[TENON_PATH_MAX];
    bool whole = tenon_user_folder(TENON_USER_HOME, home) || tenon_path_resolve(home, real) ||
                 (folders->home = strdup(real));
    for (size_t i = 0; model && i < model->glob_count; i++)
        whole &= tenon_folders_hide_glob(folders, model->globs[i].pattern, NULL);
    if (whole)
        return folders;
    tenon_folders_free(folders);
    return NULL;
}

tenon_folders *tenon_folders_retain(tenon_folders *folders) {
    if (folders)
        folders->users++;
    return folders;
}

void tenon_folders_free(tenon_folders *folders) {
    if (!folders || --folders->users)
        return;
    for (size_t i = 0; i < folders->count; i++)
        free((char *)folders->allowed[i].named.given);
    for (size_t i = 0; i < folders->glob_count; i++) {
        free(folders->globs[i].pattern);
        tenon_glob_free(folders->globs[i].glob);
    }
    if (folders->owns_files) /* Others need not wait for the calls that are reading the list. */
        tenon_own_files_drop(folders);
    free(folders->allowed);
    free(folders->globs);
    free(folders->home);
    free(folders);
}

size_t tenon_folders_count(const tenon_folders *folders) {
    return folders->count;
}

const tenon_folder *tenon_folders_at(const tenon_folders *folders, size_t index) {
    return &folders->allowed[index].named;
}

bool tenon_folders_hide_by_glob(const tenon_folders *folders) {
    return folders->glob_count;
}

void tenon_folders_list(const tenon_folders *folders, const char *separator, tenon_buffer *out) {
    for (size_t i = 0; i < folders->count; i++) {
        const tenon_folder *folder = tenon_folders_at(folders, i);
        tenon_buffer_puts(out, i ? separator : "");
        tenon_buffer_name(out, tenon_string_of(folder->given));
        if (strcmp(folder->given, folder->real)) {
            tenon_buffer_puts(out, separator);
            tenon_buffer_name(out, tenon_string_of(folder->real));
        }
    }
}
