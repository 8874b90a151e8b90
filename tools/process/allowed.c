#include "allowed.h"

#include <errno.h>
#include <uv.h>

static const char *const kept[] = {"HOME",
                                   "USER",
                                   "LOGNAME",
                                   "TZ",
                                   "TMPDIR",
                                   "LANG",
                                   "LC_ALL",
                                   "LC_ADDRESS",
                                   "LC_COLLATE",
                                   "LC_CTYPE",
                                   "LC_IDENTIFICATION",
                                   "LC_MEASUREMENT",
                                   "LC_MESSAGES",
                                   "LC_MONETARY",
                                   "LC_NAME",
                                   "LC_NUMERIC",
                                   "LC_PAPER",
                                   "LC_TELEPHONE",
                                   "LC_TIME"};
static const char *const replaced[] = {"TERM", "NO_COLOR", "PATH"};

const char *process_last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && !tenon_path_is_separator(part[-1]))
        part--;
    return part;
}

const char *process_allowed_name(process_words allowed, const char *command) {
    const char *by_last_part = NULL;
    for (size_t i = 0; i < allowed.count; i++) {
        const char *name = allowed.items[i];
        if (!strcmp(name, command))
            return name;
        if (!by_last_part && !strcmp(process_last_part(name), command))
            by_last_part = name;
    }
    return by_last_part;
}

tenon_result process_find_program(tenon_call *call, const char *name, char path[TENON_PATH_MAX]) {
    int error = tenon_process_find(name, path);
    if (!error)
        return tenon_done();
    if (error == EACCES)
        return tenon_refuse(call, "'%s' is not an executable file. The user must make it one.",
                            path);
    if (tenon_path_is_absolute(name))
        return tenon_refuse(call, "The program '%s' was not found. The user must install it there.",
                            name);
    size_t size = 128 << 10;
    char *folders = tenon_alloc(call, size, 1);
    bool is_set = folders && !uv_os_getenv("PATH", folders, &size);
    return tenon_refuse(call,
                        "The command '%s' was not found in the absolute folders of the server's "
                        "PATH (%s). The user must install it, or give its absolute path to "
                        "--allow-command.",
                        name, is_set ? folders : "not set");
}

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

/* A script that starts with #!/usr/bin/env searches it too. NULL if no entry is left, since an
 * empty PATH means the current folder. */
static const char *path_variable(tenon_call *call) {
    tenon_buffer *folders = tenon_call_buffer(call);
    tenon_process_search_path(folders);
    return folders->size ? tenon_format(call, "PATH=%s", tenon_buffer_string(folders).data) : NULL;
}

/* Adds the variable at `*next` if this process has it. False without memory. They are asked for one
 * by one, since uv_os_environ of libuv 1.44 leaks when it fails. */
static bool inherit(tenon_call *call, const char *name, tenon_buffer *value, const char ***next) {
    int error = UV_ENOBUFS;
    for (size_t size = 256; error == UV_ENOBUFS && tenon_buffer_reserve(value, size);)
        error = uv_os_getenv(name, value->data, &size);
    if (!error)
        *(*next)++ = tenon_format(call, "%s=%s", name, value->data);
    return error != UV_ENOBUFS && error != UV_ENOMEM;
}

const char **process_environment(tenon_call *call, process_words passed) {
    size_t most = TENON_COUNT(kept) + passed.count + TENON_COUNT(replaced);
    const char **variables = tenon_alloc(call, most + 1, sizeof *variables), **next = variables;
    tenon_buffer *value = tenon_call_buffer(call);
    bool is_whole = variables;
    for (size_t i = 0; is_whole && i < TENON_COUNT(kept); i++)
        is_whole = inherit(call, kept[i], value, &next);
    for (size_t i = 0; is_whole && i < passed.count; i++) {
        const char *name = passed.items[i];
        if (!is_among(name, kept, TENON_COUNT(kept)) && !is_among(name, passed.items, i) &&
            !is_among(name, replaced, TENON_COUNT(replaced)))
            is_whole = inherit(call, name, value, &next);
    }
    if (!is_whole)
        return NULL;
    *next++ = "TERM=dumb";
    *next++ = "NO_COLOR=1";
    *next = path_variable(call);
    return variables;
}
