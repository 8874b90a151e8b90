/* serve.c - the command that serves, and the process that it starts for an isolated call. */
#include <stdlib.h>

#include "cli/commands.h"
#include "run/cache.h"
#include "run/call_log.h"
#include "run/isolate.h"
#include "stdio/server.h"

/* The author's middleware comes before the cache, so that a kept result needs authorisation too. */
static int serve_registry(const tenon_program *program, const tenon_command_line *line,
                          tenon_registry *registry, tenon_policy *policy) {
    const struct tenon_options *options = line->options;
    tenon_middleware *chain =
        tenon_arena_alloc(&line->settings->arena, program->middleware_count + 3, sizeof *chain);
    if (!chain)
        return tenon_complain(program, "out of memory", EXIT_FAILURE);
    tenon_error error;
    tenon_call_log log;
    if (options->has_log && !tenon_call_log_open(&log, options->log, &error))
        return tenon_complain(program, error.message, EXIT_FAILURE);

    tenon_cache cache = {0};
    size_t count = 0;
    if (options->has_log)
        chain[count++] = tenon_call_log_middleware(&log);
    chain[count++] = tenon_policy_middleware(policy);
    for (size_t i = 0; i < program->middleware_count; i++)
        chain[count++] = program->middleware[i];
    chain[count++] = tenon_cache_middleware(&cache);

    int status = tenon_serve(&(tenon_service){.program = program,
                                              .settings = line->settings,
                                              .registry = registry,
                                              .middleware = chain,
                                              .middleware_count = count,
                                              .page_size = (size_t)options->page_size});
    tenon_cache_free(&cache);
    if (options->has_log)
        tenon_call_log_close(&log);
    return status;
}

static int serve(const tenon_program *program, const tenon_command_line *line) {
    tenon_error error;
    if (!tenon_compose_folders(line, line->first_word, false, &error))
        return tenon_complain(program, error.message, TENON_EXIT_USAGE);
    tenon_policy policy;
    tenon_registry *registry = tenon_compose_registry(line, &policy, &error);
    int status = registry ? serve_registry(program, line, registry, &policy)
                          : tenon_complain(program, error.message, TENON_EXIT_USAGE);
    tenon_registry_free(registry);
    tenon_policy_free(&policy);
    return status;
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
    unsetenv(TENON_ISOLATED_VARIABLE);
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
