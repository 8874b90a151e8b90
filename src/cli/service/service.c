#include "cli/service/service.h"

#include <stdlib.h>

#include "cli/options/print.h"
#include "cli/service/compose.h"
#include "run/call_log.h"

/* The author's middleware comes before the cache, so that a kept result needs authorisation too. */
static bool chain_middleware(tenon_service_parts *parts, const tenon_command_line *line,
                             tenon_error *error) {
    const tenon_program *program = parts->service.program;
    tenon_middleware *chain =
        tenon_arena_alloc(&line->settings->arena, program->middleware_count + 3, sizeof *chain);
    if (!chain)
        return tenon_error_set(error, "out of memory");
    if (line->log && !(parts->has_log = tenon_log_file_open(&parts->log, line->log, error)))
        return false;

    size_t count = 0;
    if (parts->has_log)
        chain[count++] = tenon_call_log_middleware(&parts->log);
    chain[count++] = tenon_policy_middleware(&parts->policy);
    for (size_t i = 0; i < program->middleware_count; i++)
        chain[count++] = program->middleware[i];
    chain[count++] = tenon_cache_middleware(&parts->cache);
    parts->service.middleware = chain;
    parts->service.middleware_count = count;
    return true;
}

int tenon_service_open(tenon_service_parts *parts, const tenon_program *program,
                       const tenon_command_line *line, tenon_error *error) {
    *parts = (tenon_service_parts){.service = {.program = program,
                                               .settings = line->settings,
                                               .page_size = (size_t)line->options->page_size,
                                               .reloads = line->options->watch}};
    if (!tenon_compose_folders(line, line->first_word, false, error) ||
        !(parts->service.registry = tenon_compose_registry(line, &parts->policy, error)))
        return TENON_EXIT_USAGE;
    return chain_middleware(parts, line, error) ? 0 : EXIT_FAILURE;
}

void tenon_service_close(tenon_service_parts *parts) {
    tenon_cache_free(&parts->cache);
    if (parts->has_log)
        tenon_log_file_close(&parts->log);
    tenon_registry_free(parts->service.registry);
    tenon_policy_free(&parts->policy);
}

int tenon_with_service(const tenon_program *program, const tenon_command_line *line,
                       tenon_service_user *use) {
    tenon_service_parts parts;
    tenon_error error;
    int status = tenon_service_open(&parts, program, line, &error);
    status = status ? tenon_complain(program, error.message, status) : use(&parts.service, line);
    tenon_service_close(&parts);
    return status;
}
