/* service.h - from a command line to what is served: folders, tools and the middleware chain. */
#ifndef TENON_CLI_SERVICE_H
#define TENON_CLI_SERVICE_H

#include "base/log_file.h"
#include "cli/options/options.h"
#include "mcp/server.h"
#include "run/cache.h"
#include "run/policy.h"

/* A service, with all that it borrows but the program and the settings. It must not move. */
typedef struct tenon_service_parts {
    tenon_service service;
    tenon_policy policy;
    tenon_cache cache;
    tenon_log_file log;
    bool has_log;
} tenon_service_parts;

/* Returns 0, or the exit status that goes with `error`. Close it either way. */
int tenon_service_open(tenon_service_parts *parts, const tenon_program *program,
                       const tenon_command_line *line, tenon_error *error);
void tenon_service_close(tenon_service_parts *parts);

typedef int tenon_service_user(const tenon_service *service, const tenon_command_line *line);

/* Returns the exit status: that of `use`, unless the service cannot be opened. */
int tenon_with_service(const tenon_program *program, const tenon_command_line *line,
                       tenon_service_user *use);

#endif
