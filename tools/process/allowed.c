#include "allowed.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ;

static const char *const kept[] = {"HOME", "USER", "LOGNAME", "LANG", "TZ", "TMPDIR"};
static const char *const forced[] = {"TERM=dumb", "NO_COLOR=1"};

const char *process_allowed_name(process_words allowed, const char *command) {
    const char *by_last_part = NULL;
    for (size_t i = 0; i < allowed.count; i++) {
        const char *name = allowed.items[i];
        if (!strcmp(name, command))
            return name;
        if (!by_last_part && *name == '/' && !strcmp(strrchr(name, '/') + 1, command))
            by_last_part = name;
    }
    return by_last_part;
}

static bool is_executable(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

static tenon_result refuse_file(tenon_call *call, const char *path) {
    if (access(path, F_OK))
        return tenon_refuse(call, "The program '%s' was not found. The user must install it there.",
                            path);
    return tenon_refuse(call, "'%s' is not an executable file. The user must make it one.", path);
}

/* Takes the next absolute entry off the front of a PATH. An empty or relative one would make the
 * command's folder a source of programs. */
static bool next_folder(const char **rest, tenon_string *folder) {
    while (*rest && **rest) {
        *folder = (tenon_string){*rest, strcspn(*rest, ":")};
        *rest += folder->size + ((*rest)[folder->size] == ':');
        if (*folder->data == '/')
            return true;
    }
    return false;
}

static tenon_result search_path(tenon_call *call, const char *name, const char **path) {
    const char *folders = getenv("PATH"), *rest = folders, *unusable = NULL;
    for (tenon_string folder; next_folder(&rest, &folder);) {
        *path = tenon_format(call, "%.*s/%s", (int)folder.size, folder.data, name);
        if (access(*path, F_OK))
            continue;
        if (is_executable(*path))
            return tenon_done();
        unusable = unusable ? unusable : *path;
    }
    if (unusable)
        return refuse_file(call, unusable);
    return tenon_refuse(call,
                        "The command '%s' was not found in the absolute folders of the server's "
                        "PATH (%s). The user must install it, or give its absolute path to "
                        "--allow-command.",
                        name, folders ? folders : "not set");
}

tenon_result process_find_program(tenon_call *call, const char *name, const char **path) {
    if (*name != '/')
        return search_path(call, name, path);
    *path = name;
    return is_executable(name) ? tenon_done() : refuse_file(call, name);
}

/* `names` may have values after them too. */
static bool is_among(const char *variable, const char *const *names, size_t count) {
    size_t size = strcspn(variable, "=");
    for (size_t i = 0; i < count; i++)
        if (!strncmp(variable, names[i], size) && (!names[i][size] || names[i][size] == '='))
            return true;
    return false;
}

static bool is_inherited(const char *variable, process_words passed) {
    if (is_among(variable, forced, TENON_COUNT(forced)) || !strncmp(variable, "PATH=", 5))
        return false;
    return !strncmp(variable, "LC_", 3) || is_among(variable, kept, TENON_COUNT(kept)) ||
           is_among(variable, passed.items, passed.count);
}

/* A script that starts with #!/usr/bin/env searches it too. NULL if no entry is left, since an
 * empty PATH means the current folder. */
static const char *path_variable(tenon_call *call) {
    tenon_buffer *text = tenon_call_buffer(call);
    const char *rest = getenv("PATH");
    for (tenon_string folder; next_folder(&rest, &folder);) {
        tenon_buffer_puts(text, text->size ? ":" : "PATH=");
        tenon_buffer_append(text, folder.data, folder.size);
    }
    return text->size ? tenon_buffer_string(text).data : NULL;
}

const char **process_environment(tenon_call *call, process_words passed) {
    size_t total = 0;
    while (environ[total])
        total++;
    const char **variables = tenon_alloc(call, total + TENON_COUNT(forced) + 2, sizeof *variables);
    if (!variables)
        return NULL;

    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        if (is_inherited(environ[i], passed))
            variables[count++] = environ[i];
    memcpy(variables + count, forced, sizeof forced);
    variables[count + TENON_COUNT(forced)] = path_variable(call);
    return variables;
}
