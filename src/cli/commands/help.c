/* help.c - --help, which follows from the declarations of the options, toolsets and commands. */
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/options/toolsets.h"
#include "export/reference.h"
#include "schema/encode.h"
#include "schema/type.h"

enum { DESCRIPTION_COLUMN = 26 };

/* Writes `text` beside what is on the line that began at `line_start`, or else below it. */
static void write_beside(tenon_buffer *out, size_t line_start, const char *text) {
    size_t column = out->size - line_start;
    bool fits = column + 2 <= DESCRIPTION_COLUMN;
    tenon_buffer_puts(out, fits ? "" : "\n");
    tenon_write_folded(out, fits ? column : 0, DESCRIPTION_COLUMN, text);
}

static const char *placeholder_of(const tenon_field *field) {
    return field->placeholder ? field->placeholder : "VALUE";
}

static void write_options(tenon_buffer *out, const tenon_type *options, const char *lead,
                          tenon_arena *arena) {
    for (size_t i = 0; options && i < options->count; i++) {
        const tenon_field *field = &options->fields[i];
        enum tenon_kind kind = field->type->kind;
        tenon_buffer *text = tenon_arena_buffer(arena);
        tenon_buffer_puts(text, field->doc);
        if (kind == TENON_KIND_ENUM) {
            tenon_buffer_puts(text, "; it can ");
            tenon_type_write_range(text, field->type);
        }
        if (kind == TENON_KIND_ARRAY) {
            tenon_buffer_puts(text, " (can be repeated)");
        } else if (field->fallback && kind != TENON_KIND_BOOLEAN) {
            tenon_buffer_puts(text, " (default ");
            tenon_encode(text, field->type, field->fallback);
            tenon_buffer_putc(text, ')');
        }

        size_t line_start = out->size;
        tenon_buffer_puts(out, lead);
        tenon_write_option_name(out, field);
        if (kind != TENON_KIND_BOOLEAN)
            tenon_buffer_printf(out, " %s", placeholder_of(field));
        write_beside(out, line_start, tenon_buffer_string(text).data);
    }
}

static void write_core_options(tenon_buffer *out, const tenon_program *program,
                               tenon_arena *arena) {
    const tenon_type *options = tenon_core_options();
    for (size_t i = 0; i < options->count; i++) {
        tenon_field field = options->fields[i];
        if (field.offset == offsetof(struct tenon_options, timeout) && program->timeout > 0)
            field.fallback = &program->timeout;
        write_options(out, &(tenon_type){.fields = &field, .count = 1}, "  --", arena);
    }
}

void tenon_write_command_usage(tenon_buffer *out, const tenon_toolset *toolset,
                               const tenon_tool *command) {
    tenon_buffer_puts(out, toolset->name);
    if (strcmp(tenon_tool_key(command), toolset->name) != 0)
        tenon_buffer_printf(out, " %s", tenon_tool_key(command));
    for (size_t i = 0; command->input && i < command->input->count; i++) {
        const tenon_field *field = &command->input->fields[i];
        tenon_buffer_printf(out, field->presence == TENON_REQUIRED ? " %s" : " [%s]",
                            placeholder_of(field));
    }
}

static void write_toolset(tenon_buffer *out, const tenon_toolset *toolset, tenon_arena *arena) {
    tenon_buffer_printf(out, "\nToolset %s (", toolset->name);
    const tenon_field *required = tenon_required_option(toolset);
    if (required) {
        tenon_buffer_puts(out, "with --");
        tenon_write_option_name(out, required);
    } else {
        tenon_buffer_puts(out, toolset->on_request ? "when --tools names it" : "on by default");
    }
    tenon_buffer_printf(out, "): %s\n", toolset->doc);

    write_options(out, toolset->options, "  --", arena);
}

static void write_commands(tenon_buffer *out, const tenon_toolset *toolset) {
    for (size_t i = 0; i < toolset->command_count; i++) {
        size_t line_start = out->size;
        tenon_buffer_puts(out, "  ");
        tenon_write_command_usage(out, toolset, toolset->commands[i]);
        write_beside(out, line_start, toolset->commands[i]->doc);
    }
}

int tenon_command_help(const tenon_program *program, const tenon_command_line *line) {
    tenon_arena *arena = &line->settings->arena;
    tenon_buffer out = {0};
    if (program->description)
        tenon_buffer_printf(&out, "%s: %s\n\n", program->name, program->description);
    tenon_buffer_printf(&out, "Usage: %s [COMMAND] [OPTIONS] [WORD...]\n\nCommands:\n",
                        program->name);
    for (size_t i = 0; i < line->commands.count; i++) {
        const tenon_command *command = line->commands.items[i];
        size_t line_start = out.size;
        tenon_buffer_printf(&out, "  %s %s", command->name, command->words);
        write_beside(&out, line_start, command->doc);
        write_options(&out, command->options, "    --", arena);
    }
    for (size_t i = 0; i < line->toolsets.count; i++)
        write_commands(&out, &line->toolsets.items[i]);

    tenon_buffer_puts(&out, "\nOptions:\n");
    write_core_options(&out, program, arena);
    for (size_t i = 0; i < line->toolsets.count; i++)
        if (tenon_toolset_has_tools(&line->toolsets.items[i]))
            write_toolset(&out, &line->toolsets.items[i], arena);
    out.failed |= tenon_arena_failed(arena);
    return tenon_print_take(program, &out, EXIT_SUCCESS);
}
