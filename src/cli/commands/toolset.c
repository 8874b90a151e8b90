/* toolset.c - a command that a toolset declares: a tool whose arguments are words. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "cli/call/progress.h"
#include "cli/commands/commands.h"
#include "cli/options/nearest.h"
#include "schema/type.h"
#include "tool/result.h"

/* A command that has its toolset's own name is typed as that one word. */
static size_t first_argument(const tenon_toolset *toolset, const tenon_tool *command) {
    return strcmp(tenon_tool_key(command), toolset->name) == 0 ? 1 : 2;
}

static int show_usage(const tenon_program *program, const tenon_toolset *toolset, const char *why) {
    tenon_buffer text = {0};
    tenon_buffer_printf(&text, "%s. Usage:", why);
    for (size_t i = 0; i < toolset->command_count; i++) {
        tenon_buffer_printf(&text, "\n  %s ", program->name);
        tenon_write_command_usage(&text, toolset, toolset->commands[i]);
    }
    tenon_complain(program, tenon_buffer_string(&text).data, TENON_EXIT_USAGE);
    tenon_buffer_free(&text);
    return TENON_EXIT_USAGE;
}

static const char *fault_in_words(const tenon_command_line *line, size_t first,
                                  const tenon_type *input) {
    for (size_t i = 0; i < input->count; i++)
        if (input->fields[i].presence == TENON_REQUIRED &&
            !tenon_command_line_word(line, first + i))
            return "the command needs more words";
    return tenon_command_line_word(line, first + input->count) ? "the command has too many words"
                                                               : NULL;
}

static json_t *arguments_of(tenon_call *call, const tenon_command_line *line) {
    const tenon_type *input = tenon_tool_input(call->tool);
    json_t *arguments = tenon_json_take(call, json_object());
    size_t first = first_argument(call->toolset, call->tool);
    const char *word;
    for (size_t i = 0; (word = tenon_command_line_word(line, first + i)); i++)
        call->arena.failed |= json_object_set_new(arguments, tenon_field_key(&input->fields[i]),
                                                  json_string_nocheck(word)) < 0;
    return arguments;
}

static void draw_progress(tenon_call *call, const tenon_report *report) {
    (void)call;
    tenon_progress_bar_draw(report);
}

static int show_result(const tenon_program *program, tenon_call *call, const tenon_result *result) {
    if (result->outcome != TENON_OK) {
        /* The words that tell a model which of its calls failed are of no use to a person. */
        const char *text = result->blocks[0].data.data;
        const char *prefix = tenon_format(call, TENON_FAILURE_FORMAT, tenon_tool_key(call->tool));
        text += strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
        return tenon_complain(program, text,
                              result->problem_count ? TENON_EXIT_USAGE : EXIT_FAILURE);
    }
    tenon_buffer out = {0};
    for (size_t i = 0; i < result->block_count; i++) {
        tenon_buffer_append(&out, result->blocks[i].data.data, result->blocks[i].data.size);
        if (out.size && out.data[out.size - 1] != '\n')
            tenon_buffer_putc(&out, '\n');
    }
    return tenon_print_take(program, &out, call->warnings ? EXIT_FAILURE : EXIT_SUCCESS);
}

static int run(const tenon_program *program, const tenon_command_line *line,
               const tenon_mount *mount, const tenon_tool *command) {
    tenon_call call;
    tenon_call_open(&call, command, &mount->toolset, line->settings);
    call.limit = INFINITY;
    call.is_command = true;
    call.on_progress = uv_guess_handle(TENON_STDERR) == UV_TTY ? draw_progress : NULL;

    tenon_result result;
    if (tenon_call_decode(&call, arguments_of(&call, line), &result))
        result = tenon_call_run_to_end(&call);
    tenon_progress_bar_clear();
    int status = show_result(program, &call, &result);
    tenon_call_close(&call);
    return status;
}

int tenon_command_of_toolset(const tenon_program *program, const tenon_command_line *line,
                             const tenon_toolset *toolset) {
    const char *name = tenon_command_line_word(line, 1);
    const tenon_tool *command = NULL;
    struct nearest nearest = {.word = name ? name : ""};
    for (size_t i = 0; i < toolset->command_count && !command; i++) {
        const tenon_tool *each = toolset->commands[i];
        if (first_argument(toolset, each) == 1 || (name && !strcmp(tenon_tool_key(each), name)))
            command = each;
        nearest_consider(&nearest, tenon_tool_key(each));
    }
    tenon_error error;
    if (nearest.name)
        tenon_error_set(&error, "there is no such command; the nearest is %s", nearest.name);
    const char *fault =
        command ? fault_in_words(line, first_argument(toolset, command), tenon_tool_input(command))
        : name  ? error.message
                : "a command is needed";
    if (fault)
        return show_usage(program, toolset, fault);
    if (command->effect == TENON_WRITES && line->options->read_only)
        return tenon_complain(program, "this command writes, which --read-only forbids",
                              TENON_EXIT_USAGE);

    tenon_mount *mount = tenon_compose_folders(line, SIZE_MAX, false, &error)
                             ? tenon_compose_mount(line, toolset, &error)
                             : NULL;
    int status = mount ? run(program, line, mount, command)
                       : tenon_complain(program, error.message, TENON_EXIT_USAGE);
    tenon_mount_free(mount);
    return status;
}
