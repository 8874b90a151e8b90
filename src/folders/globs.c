/* globs.c - the globs of --hide and --expose. They match every spelling of a name. */
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct path_glob {
    char *pattern;
    tenon_glob *glob;
    bool by_name, absolute;
};

void tenon_buffer_glob(tenon_buffer *glob, const char *path) {
    for (; *path; path++) {
        if (strchr("*?[{(\\", *path))
            tenon_buffer_printf(glob, tenon_backslash_separates() ? "[%c]" : "\\%c", *path);
        else
            tenon_buffer_putc(glob, *path);
    }
}

static bool add_pattern(struct globs *globs, tenon_string pattern, tenon_error *error) {
    struct path_glob *all = realloc(globs->items, (globs->count + 1) * sizeof *all);
    if (all)
        globs->items = all;
    char *copy = all ? calloc(1, pattern.size + 1) : NULL, folded[FOLDED_MAX];
    if (!copy)
        return tenon_error_set(error, "out of memory");
    tenon_name_unescape(memcpy(copy, pattern.data, pattern.size));
    for (char *at = copy; (at = strpbrk(at, tenon_path_separators));)
        *at++ = '/';

    tenon_glob *glob = tenon_glob_create(tenon_path_fold(copy, folded), TENON_GLOB_ANY_CASE, error);
    if (glob)
        all[globs->count++] =
            (struct path_glob){copy, glob, !strchr(copy, '/'), tenon_path_root_size(copy)};
    else
        free(copy);
    return glob;
}

bool tenon_globs_add(struct globs *globs, const char *verb, const char *glob, tenon_error *error) {
    tenon_string pattern = tenon_string_of(glob);
    while (pattern.size && strchr(tenon_path_separators, glob[pattern.size - 1]))
        pattern.size--;
    if (!pattern.size || *glob == '!')
        return tenon_error_set(error, "cannot %s '%s': give a name or a glob such as '*.pem'", verb,
                               glob);

    /* The shell leaves a quoted ~ alone, and a glob that hid nothing would go unnoticed. */
    char from_home[TENON_PATH_MAX];
    if (*glob == '~' && (pattern.size == 1 || strchr(tenon_path_separators, glob[1]))) {
        if (!tenon_folders_absolute(from_home, glob, error))
            return false;
        pattern = tenon_string_of(from_home);
    }
    tenon_error why;
    return add_pattern(globs, pattern, &why) ||
           tenon_error_set(error, "cannot %s '%s': %s", verb, glob, why.message);
}

bool tenon_globs_copy(struct globs *globs, const struct globs *model) {
    for (size_t i = 0; i < model->count; i++)
        if (!add_pattern(globs, tenon_string_of(model->items[i].pattern), NULL))
            return false;
    return true;
}

void tenon_globs_free(struct globs *globs) {
    for (size_t i = 0; i < globs->count; i++) {
        free(globs->items[i].pattern);
        tenon_glob_free(globs->items[i].glob);
    }
    free(globs->items);
}

/* Paths are judged as they really are. So where the start of `pattern`, taken from `folder`, is a
 * symlink or another spelling, this adds what it really names. False without memory. */
static bool add_resolved(struct globs *globs, const char *folder, const char *pattern) {
    char way[TENON_PATH_MAX + TENON_GLOB_MAX_BYTES + 1], real[TENON_PATH_MAX];
    int whole = snprintf(way, sizeof way, "%.*s%s%s",
                         (int)strlen(folder) - (*folder && tenon_path_is_root(folder)), folder,
                         *folder && *pattern != '/' ? "/" : "", pattern);
    tenon_file_info info;
    while (!tenon_path_is_root(way) && tenon_path_describe(way, &info))
        tenon_path_up(way);
    size_t unresolved = (size_t)whole - strlen(way);
    int error = tenon_path_resolve(way, real);
    if (error || unresolved >= strlen(pattern) || !strcmp(way, real))
        return error != ENOMEM;

    tenon_buffer glob = {0};
    tenon_buffer_glob(&glob, real);
    tenon_buffer_puts(&glob, pattern + strlen(pattern) - unresolved);
    tenon_string text = tenon_buffer_string(&glob);
    bool added = !glob.failed && add_pattern(globs, text, NULL);
    tenon_buffer_free(&glob);
    return added;
}

bool tenon_globs_resolve(struct globs *globs, const char *folder, bool first) {
    bool whole = true;
    for (size_t i = 0, count = globs->count; i < count && whole; i++) {
        struct path_glob glob = globs->items[i];
        if (!glob.by_name)
            whole = add_resolved(globs, folder, glob.pattern);
        if (whole && glob.absolute && first)
            whole = add_resolved(globs, "", glob.pattern);
    }
    return whole;
}

/* Folding can change how many characters there are, so ? is tried on the plain text too. */
static bool matches(const struct path_glob *glob, const char *text) {
    char room[FOLDED_MAX];
    const char *folded = tenon_path_fold(text, room);
    return tenon_glob_matches(glob->glob, tenon_string_of(text)) ||
           (folded != text && tenon_glob_matches(glob->glob, tenon_string_of(folded)));
}

/* A glob with a slash counts from each allowed folder. With a leading slash it may be meant that
 * way, as in .gitignore, or as an absolute path, so it matches both. */
static bool matches_from(const struct path_glob *glob, const tenon_folder *folder,
                         const char *path) {
    const char *relative = tenon_path_beneath(path, folder->real);
    if (!relative || !*relative)
        return false;
    if (!glob->absolute)
        return matches(glob, glob->by_name ? tenon_path_name(path) : relative);

    char as_given[2 * TENON_PATH_MAX];
    (void)snprintf(as_given, sizeof as_given, "%s/%s", folder->given, relative);
    return matches(glob, relative - 1) || matches(glob, as_given);
}

bool tenon_globs_match(const struct globs *globs, const tenon_folders *folders, const char *path,
                       bool anywhere) {
    for (size_t i = 0; i < globs->count; i++) {
        const struct path_glob *glob = &globs->items[i];
        if (glob->absolute ? matches(glob, path)
                           : anywhere && glob->by_name && matches(glob, tenon_path_name(path)))
            return true;
        for (size_t k = 0; k < folders->count; k++)
            if (matches_from(glob, tenon_folders_at(folders, k), path))
                return true;
    }
    return false;
}
