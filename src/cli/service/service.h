/* service.h - the folders, tools and middleware that a command line asks for, opened together.
 *
 * Serving, listing and calling all start here, so a person sees just what a client would.
 */
#ifndef TENON_CLI_SERVICE_H
#define TENON_CLI_SERVICE_H

#include "cli/options/options.h"
#include "mcp/server.h"

typedef int tenon_service_user(const tenon_service *service, const tenon_command_line *line);

/* Returns the exit status: that of `use`, unless the service cannot be opened. */
int tenon_with_service(const tenon_program *program, const tenon_command_line *line,
                       tenon_service_user *use);

#endif
