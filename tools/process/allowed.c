#include "allowed.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ;

static const char *const kept[] = {"PATH", "HOME", "USER", "LOGNAME", "LANG", "TZ", "TMPDIR"};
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

/* An empty or relative entry would make the command's folder a source of programs. */
static tenon_result search_path(tenon_call *call, const char *name, const char **path) {
    const char *folders = getenv("PATH"), *unusable = NULL;
    size_t size;
    for (const char *at = folders; at && *at; at += size + (at[size] == ':')) {
        size = strcspn(at, ":");
        *path = tenon_format(call, "%.*s/%s", (int)size, at, name);
        if (*at != '/' || access(*path, F_OK))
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
    if (is_among(variable, passed.items, passed.count))
        return !is_among(variable, forced, TENON_COUNT(forced));
    return !strncmp(variable, "LC_", 3) || is_among(variable, kept, TENON_COUNT(kept));
}

const char **process_environment(tenon_call *call, process_words passed) {
    size_t total = 0;
    while (environ[total])
        total++;
    const char **variables = tenon_alloc(call, total + TENON_COUNT(forced) + 1, sizeof *variables);
    if (!variables)
        return NULL;

    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        if (is_inherited(environ[i], passed))
            variables[count++] = environ[i];
    memcpy(variables + count, forced, sizeof forced);
    return variables;
}
