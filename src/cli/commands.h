/* commands.h - what tenon_main can do. Each returns the exit status. */
#ifndef TENON_CLI_COMMANDS_H
#define TENON_CLI_COMMANDS_H

#include "cli/compose.h"

extern const tenon_command tenon_serve_command;
extern const tenon_command tenon_setup_command;

int tenon_command_help(const tenon_program *program, const tenon_command_line *line);

/* One of the commands that a toolset declares. */
int tenon_command_of_toolset(const tenon_program *program, const tenon_command_line *line,
                             const tenon_toolset *toolset);

/* A program that was started again for one isolated call, of a tool of the named toolset. */
_Noreturn void tenon_command_isolated(const tenon_command_line *line, const char *toolset);

/* Appends how a toolset's command is typed: "store import DIR". */
void tenon_write_command_usage(tenon_buffer *out, const tenon_toolset *toolset,
                               const tenon_tool *command);

/* These print and return `status`: a line on stderr, and `text` on stdout, which is then freed. */
int tenon_complain(const tenon_program *program, const char *message, int status);
int tenon_print_take(const tenon_program *program, tenon_buffer *text, int status);

#endif
