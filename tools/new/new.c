/* new.c - tenon new NAME. The folder is made here or not used at all, so nothing is overwritten. */
#include "new.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "project.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { LONGEST_NAME = 64 };

static const char *last_part(tenon_call *call, const char *path) {
    size_t end = strlen(path);
    while (end && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && path[start - 1] != '/')
        start--;
    return tenon_copy(call, (tenon_string){path + start, end - start}).data;
}

/* Such a name needs no quoting in C, in Meson, in a shell or in a client's settings. */
static bool is_plain(const char *name) {
    size_t size = strspn(name, LETTERS_AND_DIGITS "-_");
    return strspn(name, LETTERS_AND_DIGITS) && !name[size] && size <= LONGEST_NAME;
}

static bool is_kept_by_meson(const char *name) {
    static const char *const targets[] = {
        "PHONY",        "all",        "benchmark", "clean",         "clean-ctlist",
        "clean-gcda",   "clean-gcno", "coverage",  "coverage-html", "coverage-text",
        "coverage-xml", "dist",       "distcheck", "install",       "phony",
        "reconfigure",  "scan-build", "test",      "uninstall"};
    for (size_t i = 0; i < TENON_COUNT(targets); i++)
        if (strcmp(name, targets[i]) == 0)
            return true;
    return strncmp(name, "meson-", strlen("meson-")) == 0;
}

/* On failure errno says why. */
static bool write_file(const char *path, const char *text, const char *name) {
    FILE *file = fopen(path, "wx");
    if (!file)
        return false;
    for (const char *at; (at = strstr(text, NEW_PLACEHOLDER)); text = at + strlen(NEW_PLACEHOLDER))
        fprintf(file, "%.*s%s", (int)(at - text), text, name);
    fputs(text, file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

/* Fills the new folder, or else removes it. Returns 0 or an errno. */
static int write_project(const char *folder, const char *const *paths, const char *name) {
    for (size_t i = 0; i < new_file_count; i++) {
        if (write_file(paths[i], new_files[i].text, name))
            continue;
        int cause = errno;
        /* The first failure is the one to report, so a later one here is ignored. */
        for (size_t made = cause == EEXIST ? i : i + 1; made > 0; made--)
            unlink(paths[made - 1]);
        rmdir(folder);
        return cause;
    }
    return 0;
}

static tenon_result next_steps(tenon_call *call, const char *folder, const char *name) {
    /* pkg-config looks in few prefixes by itself, and a home folder is not among them. */
    const char *search = access(NEW_PKGCONFIG_FOLDER "/tenon.pc", R_OK) == 0
                             ? "PKG_CONFIG_PATH='" NEW_PKGCONFIG_FOLDER "' "
                             : "";
    return tenon_text(call,
                      "Wrote the project in %s. Its tool is in tools.c. In that folder:\n\n"
                      "    %smeson setup build\n"
                      "    meson compile -C build\n"
                      "    meson test -C build\n"
                      "    build/%s call say_hello name=Ada\n\n"
                      "Then see: man tenon-tutorial",
                      folder, search, name);
}

TENON_STRUCT(new_args,
    required(name, cstring, "The folder to make; its last part names the server",
        .placeholder = "NAME"));

static tenon_result new_project(tenon_call *call, const struct new_args *args) {
    const char *folder = args->name, *name = last_part(call, folder);
    const char *shown = tenon_excerpt(call, tenon_string_of(folder));
    if (!is_plain(name))
        return tenon_refuse(call,
                            "'%s' cannot name a project; use up to %d ASCII letters, digits, - and "
                            "_, starting with a letter or digit, as in my-server",
                            shown, LONGEST_NAME);
    if (is_kept_by_meson(name))
        return tenon_refuse(call, "Meson keeps the name '%s' for itself; try my-%s", name, name);

    const char **paths = tenon_alloc(call, new_file_count, sizeof *paths);
    for (size_t i = 0; i < new_file_count; i++)
        if (!paths || !*(paths[i] = tenon_format(call, "%s/%s", folder, new_files[i].name)))
            return tenon_no_memory(call);

    int cause = mkdir(folder, 0777) == 0 ? write_project(folder, paths, name) : errno;
    if (cause == EEXIST)
        return tenon_refuse(call, "'%s' exists already, and is left as it is; choose a new name",
                            shown);
    return cause ? tenon_fail(call, "cannot make '%s': %s", shown, strerror(cause))
                 : next_steps(call, shown, name);
}

TENON_TOOL(new_project, (writes, takes(new_args)),
    "Write a project for a server of your own, in the new folder NAME",
    .key = "new", .additive = true);

TENON_TOOLSET(new, (stateless), "Projects for servers of your own",
    command(new_project));
