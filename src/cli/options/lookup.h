/* lookup.h - the tool that a word of the command line names, or why it names none. */
#ifndef TENON_CLI_LOOKUP_H
#define TENON_CLI_LOOKUP_H

#include "cli/options/options.h"
#include "tool/registry.h"

/* The toolset's tool of that name, or NULL. */
const tenon_tool *tenon_declared_tool(const tenon_toolset *toolset, const char *name);

/* The first toolset that declares it, whether or not it is served; or NULL. */
const tenon_toolset *tenon_toolset_declaring(tenon_toolsets toolsets, const char *name);

/* Says on stderr why no tool of that name is served, and returns the status for wrong usage. */
int tenon_refuse_tool(const tenon_program *program, const tenon_command_line *line,
                      const char *name);

/* A first word that is no command is a DIR. If there is no such folder, and the word looks like a
 * command or a tool, this says so on stderr. It returns true if no other word could be a folder
 * either, so that there is nothing to serve. */
bool tenon_is_mistyped_command(const tenon_program *program, const tenon_command_line *line);

#endif
