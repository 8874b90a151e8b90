/* folders.c - the set of allowed folders.
 *
 * It holds paths, and each call opens its folder anew. A descriptor kept from the start would go
 * on serving a folder that the user has since renamed or replaced, and would keep its disk busy.
 */
#include "internal.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

static bool out_of_memory(tenon_error *error) {
    return tenon_error_set(error, "out of memory");
}

/* A path from the command line, where a relative one starts at the working directory. */
static int make_absolute(char *path, const char *named) {
    char start[TENON_PATH_MAX];
    if (!*named)
        return ENOENT;
    bool starts = !tenon_path_root_size(named) && !uv_cwd(start, &(size_t){sizeof start});
    return tenon_path_absolute(path, named, starts ? start : NULL);
}

static const char *describe(int fault) {
    if (fault == FAULT_NO_HOME)
        return "this user has no home";
    return fault == FAULT_NO_START ? "the working directory is gone" : strerror(fault);
}

bool tenon_folders_absolute(char *path, const char *named, tenon_error *error) {
    int fault = make_absolute(path, named);
    return !fault || tenon_error_set(error, "cannot use the path '%s': %s", named, describe(fault));
}

/* Describing "." in the folder shows that it is one, and that it can be entered. */
static int describe_folder(const char *real, tenon_file_info *info) {
    tenon_file folder;
    int error = tenon_folder_open_beneath(TENON_NO_FILE, real, &folder);
    if (!error)
        error = tenon_entry_describe(folder, ".", info);
    tenon_file_close(&folder);
    return error;
}

static bool add_folder(tenon_folders *folders, const char *path, bool read_only,
                       tenon_error *error) {
    char given[TENON_PATH_MAX], real[TENON_PATH_MAX];
    tenon_file_info info;
    int fault = make_absolute(given, path);
    if (fault || (fault = tenon_path_resolve(given, real)) ||
        (fault = describe_folder(real, &info)))
        return tenon_error_set(error, "cannot use the folder '%s': %s", path, describe(fault));

    if (!tenon_globs_resolve(&folders->hidden, real, !folders->count) ||
        !tenon_globs_resolve(&folders->exposed, real, !folders->count))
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
        (struct allowed_folder){.named = {both, both + given_size, read_only}, .id = info.id};
    return true;
}

bool tenon_folders_allow(tenon_folders *folders, const char *path, bool read_only,
                         tenon_error *error) {
    bool added = add_folder(folders, path, read_only, error);
    folders->first_skipped |= !folders->count;
    return added;
}

bool tenon_folders_allow_named(tenon_folders *folders, const char *path, bool read_only,
                               tenon_error *error) {
    if (!tenon_folders_allow(folders, path, read_only, error))
        return false;
    struct allowed_folder *folder = &folders->allowed[folders->count - 1];
    int rules = tenon_rules_match(folders, folder->named.given) |
                tenon_rules_match(folders, folder->named.real);
    folder->lifted =
        (rules & RULE_PROTECTED) | (rules & RULE_ANY_SECRET ? RULE_SECRET | RULE_ENV : 0);
    return true;
}

bool tenon_folders_hide_glob(tenon_folders *folders, const char *glob, tenon_error *error) {
    return tenon_globs_add(&folders->hidden, "hide", glob, error);
}

bool tenon_folders_expose_glob(tenon_folders *folders, const char *glob, tenon_error *error) {
    return tenon_globs_add(&folders->exposed, "expose", glob, error);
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

/* The rules speak of the home folder and of this program. False without memory. */
static bool note_own_paths(tenon_folders *folders) {
    char path[TENON_PATH_MAX], real[TENON_PATH_MAX];
    int error = tenon_user_folder(TENON_USER_HOME, path);
    if (!error)
        error = tenon_path_resolve(path, real);
    if (error ? error == ENOMEM : !(folders->home = tenon_path_create(real)))
        return false;
    return uv_exepath(path, &(size_t){sizeof path}) || tenon_path_absolute(real, path, NULL) ||
           (folders->program = tenon_path_create(real));
}

static bool copy_model(tenon_folders *folders, const tenon_folders *model) {
    return (!model->home || (folders->home = tenon_path_create(model->home))) &&
           (!model->program || (folders->program = tenon_path_create(model->program))) &&
           tenon_globs_copy(&folders->hidden, &model->hidden) &&
           tenon_globs_copy(&folders->exposed, &model->exposed);
}

tenon_folders *tenon_folders_create(const tenon_folders *model) {
    tenon_folders *folders = calloc(1, sizeof *folders);
    if (!folders)
        return NULL;
    atomic_init(&folders->users, 1);
    folders->link_cache = tenon_link_cache_create();
    if (folders->link_cache && (model ? copy_model(folders, model) : note_own_paths(folders)))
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
    if (folders->owns_files) /* Others need not wait for the calls that are reading the list. */
        tenon_own_files_drop(folders);
    tenon_globs_free(&folders->hidden);
    tenon_globs_free(&folders->exposed);
    tenon_link_cache_free(folders->link_cache);
    free(folders->allowed);
    free(folders->home);
    free(folders->program);
    free(folders);
}

size_t tenon_folders_count(const tenon_folders *folders) {
    return folders->count;
}

const tenon_folder *tenon_folders_at(const tenon_folders *folders, size_t index) {
    return &folders->allowed[index].named;
}

const tenon_folder *tenon_folders_around(const tenon_folders *folders, const char *path,
                                         bool innermost) {
    const tenon_folder *best = NULL;
    for (size_t i = 0; i < folders->count; i++) {
        const tenon_folder *folder = tenon_folders_at(folders, i);
        if (!tenon_path_beneath(path, folder->real))
            continue;
        int order = best ? strcmp(folder->real, best->real) : 0;
        if (!best || (innermost ? order > 0 : order < 0) || (!order && folder->read_only))
            best = folder;
    }
    return best;
}

bool tenon_folders_hide_by_glob(const tenon_folders *folders) {
    return folders->hidden.count;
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
