/* main.c - tenon_main: read the command line, and run the command that it names. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/options/lookup.h"
#include "os/signals.h"
#include "os/streams.h"
#include "os/system.h"
#include "run/isolate.h"

static const tenon_command *const commands[] = {
    &tenon_serve_command,
    &tenon_list_command,
    &tenon_call_command,
    &tenon_setup_command,
};

static int show_version(const tenon_program *program) {
    tenon_buffer text = {0};
    tenon_buffer_printf(&text, "%s %s\n", program->name, program->version);
    return tenon_print_take(program, &text, EXIT_SUCCESS);
}

static int run_command(const tenon_program *program, const tenon_command_line *line) {
    const char *isolated = getenv(TENON_ISOLATED_VARIABLE);
    if (isolated)
        tenon_command_isolated(line, isolated);
    if (line->wants_help)
        return tenon_command_line_tool(line) ? tenon_command_describe_tool(program, line)
                                             : tenon_command_help(program, line);
    if (line->options->version)
        return show_version(program);

    const char *word = tenon_command_line_word(line, 0);
    const tenon_toolset *toolset =
        word ? tenon_toolset_named(line->toolsets, tenon_string_of(word)) : NULL;
    if (toolset && toolset->command_count)
        return tenon_command_of_toolset(program, line, toolset);
    return tenon_is_mistyped_command(program, line) ? TENON_EXIT_USAGE
                                                    : line->command->run(program, line);
}

int tenon_main(const tenon_program *program, int argc, char **argv) {
    if (!tenon_streams_ensure() || !(argv = tenon_system_arguments(&argc, argv)))
        return EXIT_FAILURE;
    tenon_signals_prepare();

    const tenon_program named = tenon_program_named(*program);
    const tenon_commands table = {commands, TENON_COUNT(commands)};
    if (getenv(TENON_COMPLETE_VARIABLE))
        return tenon_command_complete(&named, table, argc, argv);

    tenon_command_line line;
    tenon_error error;
    int status;
    if (tenon_command_line_read(&line, named.toolsets, table, argc, argv, &error)) {
        tenon_command_line_adopt(&line, &named);
        line.settings->argv = argv;
        status = run_command(&named, &line);
    } else if (getenv(TENON_ISOLATED_VARIABLE)) {
        tenon_isolated_serve(NULL, &error);
    } else {
        status = tenon_complain(&named, error.message, TENON_EXIT_USAGE);
    }
    tenon_settings_free(line.settings);
    return status;
}
