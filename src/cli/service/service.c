#include "cli/service/service.h"

#include <stdlib.h>

#include "cli/options/print.h"
#include "cli/service/compose.h"
#include "run/cache.h"
#include "run/call_log.h"

/* The author's middleware comes before the cache, so that a kept result needs authorisation too. */
static int use_registry(const tenon_program *program, const tenon_command_line *line,
                        tenon_registry *registry, tenon_policy *policy, tenon_service_user *use) {
    const struct tenon_options *options = line->options;
    tenon_middleware *chain =
        tenon_arena_alloc(&line->settings->arena, program->middleware_count + 3, sizeof *chain);
    if (!chain)
        return tenon_complain(program, "out of memory", EXIT_FAILURE);
    tenon_error error;
    tenon_log_file log;
    if (options->has_log && !tenon_log_file_open(&log, line->log, &error))
        return tenon_complain(program, error.message, EXIT_FAILURE);

    tenon_cache cache = {0};
    size_t count = 0;
    if (options->has_log)
        chain[count++] = tenon_call_log_middleware(&log);
    chain[count++] = tenon_policy_middleware(policy);
    for (size_t i = 0; i < program->middleware_count; i++)
        chain[count++] = program->middleware[i];
    chain[count++] = tenon_cache_middleware(&cache);

    const tenon_service service = {.program = program,
                                   .settings = line->settings,
                                   .registry = registry,
                                   .middleware = chain,
                                   .middleware_count = count,
                                   .page_size = (size_t)options->page_size,
                                   .reloads = options->watch};
    int status = use(&service, line);
    tenon_cache_free(&cache);
    if (options->has_log)
        tenon_log_file_close(&log);
    return status;
}

int tenon_with_service(const tenon_program *program, const tenon_command_line *line,
                       tenon_service_user *use) {
    tenon_error error;
    if (!tenon_compose_folders(line, line->first_word, false, &error))
        return tenon_complain(program, error.message, TENON_EXIT_USAGE);
    tenon_policy policy;
    tenon_registry *registry = tenon_compose_registry(line, &policy, &error);
    int status = registry ? use_registry(program, line, registry, &policy, use)
                          : tenon_complain(program, error.message, TENON_EXIT_USAGE);
    tenon_registry_free(registry);
    tenon_policy_free(&policy);
    return status;
}
