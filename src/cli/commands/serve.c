/* serve.c - the command that serves, and the process that it starts for an isolated call. */
#include <stdlib.h>

#include "base/log.h"
#include "cli/commands/commands.h"
#include "cli/options/own_path.h"
#include "cli/service/service.h"
#include "os/system.h"
#include "run/isolate.h"
#include "stdio/serve.h"

static int serve_service(const tenon_service *service, const tenon_command_line *line) {
    const struct tenon_options *options = line->options;
    char own_path[TENON_PATH_MAX];
    tenon_error error;
    if (options->watch && !tenon_system_can_become)
        return tenon_complain(service->program,
                              "--watch does not work on Windows, where a process cannot become "
                              "another program; restart the server instead",
                              TENON_EXIT_USAGE);
    if (options->watch && !tenon_own_path(own_path, line->settings->argv[0], &error))
        return tenon_complain(service->program, error.message, EXIT_FAILURE);
    if (!tenon_compose_check_served(line, service->registry, &error))
        tenon_log(service->program->name, "%s", error.message);
    const tenon_stdio_options stdio = {.trace = line->trace,
                                       .watched = options->watch ? own_path : NULL};
    return tenon_serve(service, &stdio);
}

static int serve(const tenon_program *program, const tenon_command_line *line) {
    return tenon_with_service(program, line, serve_service);
}

const tenon_command tenon_serve_command = {
    .name = "serve",
    .words = "[DIR...]",
    .doc = "Serve MCP on stdin and stdout, with the DIRs as the allowed folders. The word serve "
           "can be left out",
    .run = serve,
};

void tenon_command_isolated(const tenon_command_line *line, const char *name) {
    const tenon_toolset *toolset = tenon_toolset_named(line->toolsets, tenon_string_of(name));
    uv_os_unsetenv(TENON_ISOLATED_VARIABLE);
    tenon_error error = {"the program, started again, has no such toolset"};
    tenon_mount *mount = NULL;
    if (toolset && !toolset->needs_folders) {
        mount = tenon_compose_mount(line, toolset, &error);
    } else if (toolset && tenon_compose_folders(line, line->first_word, true, &error)) {
        /* Other toolsets hide their files as they open, so here they all must. */
        tenon_policy policy;
        tenon_registry *registry = tenon_compose_registry(line, &policy, &error);
        mount = registry ? tenon_registry_mount_named(registry, toolset->name) : NULL;
        if (registry && !mount)
            mount = tenon_compose_mount(line, toolset, &error);
        tenon_registry_free(registry);
        tenon_policy_free(&policy);
    }
    tenon_isolated_serve(mount, &error);
}
