/* commands.h - what tenon_main can do. Each returns the exit status. */
#ifndef TENON_CLI_COMMANDS_H
#define TENON_CLI_COMMANDS_H

#include "cli/options/print.h"
#include "cli/options/toolsets.h"
#include "cli/service/compose.h"

extern const tenon_command tenon_serve_command;
extern const tenon_command tenon_list_command;
extern const tenon_command tenon_call_command;
extern const tenon_command tenon_setup_command;

int tenon_command_help(const tenon_program *program, const tenon_command_line *line);

/* The help for the tool that the line names. */
int tenon_command_describe_tool(const tenon_program *program, const tenon_command_line *line);

/* In the environment of a program that a shell asks to complete its arguments. */
#define TENON_COMPLETE_VARIABLE "TENON_COMPLETE"
int tenon_command_complete(const tenon_program *program, tenon_commands commands, int argc,
                           char **argv);

/* One of the commands that a toolset declares. */
int tenon_command_of_toolset(const tenon_program *program, const tenon_command_line *line,
                             const tenon_toolset *toolset);

/* A program that was started again for one isolated call, of a tool of the named toolset. */
_Noreturn void tenon_command_isolated(const tenon_command_line *line, const char *toolset);

/* Appends how a toolset's command is typed: "store import DIR". */
void tenon_write_command_usage(tenon_buffer *out, const tenon_toolset *toolset,
                               const tenon_tool *command);

#endif
