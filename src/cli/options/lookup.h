/* lookup.h - why a word of the command line names no tool, or no command. */
#ifndef TENON_CLI_LOOKUP_H
#define TENON_CLI_LOOKUP_H

#include "cli/options/options.h"
#include "cli/options/toolsets.h"

/* Says on stderr why no tool of that name is served, and returns the status for wrong usage. */
int tenon_refuse_tool(const tenon_program *program, const tenon_command_line *line,
                      const char *name);

/* A first word that is no command is a DIR. If there is no such folder, and the word looks like a
 * command or a tool, this says so on stderr. It returns true if no other word could be a folder
 * either, so that there is nothing to serve. */
bool tenon_is_mistyped_command(const tenon_program *program, const tenon_command_line *line);

#endif
