/* new.c - tenon new NAME. The folder is made here or not used at all, so nothing is overwritten. */
#include "new.h"

#include <errno.h>

#include "project.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { LONGEST_NAME = 64 };

/* Returns the last part of `path`, and sets `parent` to the folder that holds it. */
static const char *split(tenon_call *call, const char *path, const char **parent) {
    size_t end = strlen(path);
    while (end && tenon_path_is_separator(path[end - 1]))
        end--;
    size_t start = end;
    while (start && !tenon_path_is_separator(path[start - 1]))
        start--;
    *parent = start ? tenon_copy(call, (tenon_string){path, start}).data : ".";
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

/* These two return 0 or an errno. */
static int write_file(tenon_call *call, tenon_file folder, const struct new_file *source,
                      const char *name) {
    tenon_buffer *bytes = tenon_call_buffer(call);
    const char *text = source->text;
    for (const char *at; (at = strstr(text, NEW_PLACEHOLDER)); text = at + strlen(NEW_PLACEHOLDER))
        tenon_buffer_printf(bytes, "%.*s%s", (int)(at - text), text, name);
    tenon_buffer_puts(bytes, text);
    if (bytes->failed)
        return ENOMEM;

    tenon_file file;
    int error = tenon_entry_open(folder, source->name, TENON_OPEN_WRITE | TENON_OPEN_NEW, &file);
    if (!error)
        error = tenon_file_write(file, 0, tenon_buffer_string(bytes));
    tenon_file_close(&file);
    return error;
}

/* Makes the folder and fills it, or else removes it. */
static int write_project(tenon_call *call, tenon_file parent, const char *name) {
    int error = tenon_entry_make_folder(parent, name, 0);
    if (error)
        return error;
    tenon_file folder;
    size_t tried = 0;
    error = tenon_entry_open(parent, name, TENON_OPEN_FOLDER, &folder);
    while (!error && tried < new_file_count)
        error = write_file(call, folder, &new_files[tried++], name);
    if (error) {
        /* The first failure is the one to report, so a later one here is ignored. */
        for (size_t made = error == EEXIST ? tried - 1 : tried; made > 0; made--)
            tenon_entry_remove(folder, new_files[made - 1].name);
        tenon_entry_remove(parent, name);
    }
    tenon_file_close(&folder);
    return error;
}

static tenon_result next_steps(tenon_call *call, const char *folder, const char *name) {
    /* pkg-config looks in few prefixes by itself, and a home folder is not among them. */
    tenon_file_info info;
    const char *search = tenon_path_describe(NEW_PKGCONFIG_FOLDER "/tenon.pc", &info) == 0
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
    const char *folder = args->name, *above, *name = split(call, folder, &above);
    const char *shown = tenon_excerpt(call, tenon_string_of(folder));
    if (!is_plain(name))
        return tenon_refuse(call,
                            "'%s' cannot name a project; use up to %d ASCII letters, digits, - and "
                            "_, starting with a letter or digit, as in my-server",
                            shown, LONGEST_NAME);
    if (is_kept_by_meson(name))
        return tenon_refuse(call, "Meson keeps the name '%s' for itself; try my-%s", name, name);

    tenon_file parent;
    int cause = tenon_path_open(above, TENON_OPEN_FOLDER, &parent);
    if (!cause)
        cause = write_project(call, parent, name);
    tenon_file_close(&parent);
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
