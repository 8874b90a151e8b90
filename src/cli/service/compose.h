/* compose.h - from a command line to the folders and the tools that it asks for. */
#ifndef TENON_CLI_COMPOSE_H
#define TENON_CLI_COMPOSE_H

#include "cli/options/options.h"
#include "run/policy.h"
#include "tool/registry.h"

/* Fixes the allowed folders: --root, --read-root, and the plain words from `first_word` on. One
 * that cannot be used is skipped, with a warning unless `quietly`; if none is left, this fails. */
bool tenon_compose_folders(const tenon_command_line *line, size_t first_word, bool quietly,
                           tenon_error *error);

/* Opens the chosen toolsets and fills `policy`, which the caller applies and, either way, frees. */
tenon_registry *tenon_compose_registry(const tenon_command_line *line, tenon_policy *policy,
                                       tenon_error *error);

/* Fails if the registry is empty, and an option that the line lacks would have filled it. */
bool tenon_compose_check_served(const tenon_command_line *line, const tenon_registry *registry,
                                tenon_error *error);

/* Opens one toolset, whether or not it was chosen. */
tenon_mount *tenon_compose_mount(const tenon_command_line *line, const tenon_toolset *toolset,
                                 tenon_error *error);

#endif
