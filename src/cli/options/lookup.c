#include "cli/options/lookup.h"

#include "base/log.h"
#include "cli/options/nearest.h"
#include "cli/options/print.h"
#include "tool/roles.h"

static void explain_unknown(tenon_buffer *out, const char *program, tenon_toolsets toolsets,
                            const char *name) {
    struct nearest nearest = {.word = name};
    bool has_others = false;
    for (size_t set = 0; set < toolsets.count; set++) {
        has_others |= toolsets.items[set].adds_tools;
        for (size_t i = 0; i < toolsets.items[set].tool_count; i++)
            nearest_consider(&nearest, tenon_tool_key(toolsets.items[set].tools[i]));
    }
    tenon_buffer_puts(out, "unknown tool '");
    tenon_buffer_excerpt(out, tenon_string_of(name));
    if (has_others)
        tenon_buffer_printf(out, "'; to see the tools: %s list, with the same options", program);
    else if (nearest.name)
        tenon_buffer_printf(out, "'; the nearest is %s", nearest.name);
    else
        tenon_buffer_puts(out, "'; there are no tools");
}

static void explain_absence(tenon_buffer *out, const tenon_command_line *line,
                            const tenon_toolset *toolset, const tenon_tool *tool) {
    const struct tenon_options *options = line->options;
    tenon_buffer_printf(out, "%s, of the toolset %s, ", tenon_tool_key(tool), toolset->name);
    if (tool->role != TENON_ROLE_TOOL) {
        tenon_buffer_printf(out, "is a %s, not a tool", tenon_role_name(tool->role));
    } else if (!line->toolset_options[toolset - line->toolsets.items]) {
        tenon_buffer_puts(out, "needs --");
        tenon_write_option_name(out, tenon_required_option(toolset));
    } else if (options->read_only && tool->effect == TENON_WRITES) {
        tenon_buffer_puts(out, "writes, which --read-only forbids");
    } else {
        bool has_rules = options->allow.count || options->deny.count;
        tenon_buffer_puts(out, "is left out by ");
        tenon_buffer_puts(out, !options->tools.count ? "" : has_rules ? "--tools, " : "--tools");
        tenon_buffer_puts(out, has_rules              ? "--allow or --deny"
                               : options->tools.count ? ""
                                                      : "this program");
    }
}

int tenon_refuse_tool(const tenon_program *program, const tenon_command_line *line,
                      const char *name) {
    tenon_buffer *text = tenon_arena_buffer(&line->settings->arena);
    const tenon_toolset *toolset = tenon_toolset_declaring(line->toolsets, name);
    const tenon_toolset *namesake = tenon_toolset_named(line->toolsets, tenon_string_of(name));
    if (toolset)
        explain_absence(text, line, toolset, tenon_declared_tool(toolset, name));
    else if (namesake && tenon_toolset_has_tools(namesake))
        tenon_buffer_printf(text, "%s is a toolset; to see its tools: %s list --tools %s", name,
                            program->name, name);
    else
        explain_unknown(text, program->name, line->toolsets, name);
    const char *message = tenon_buffer_string(text).data;
    return tenon_complain(program, text->failed ? "out of memory" : message, TENON_EXIT_USAGE);
}

static bool could_be_folder(const char *word) {
    tenon_file_info info;
    return strpbrk(word, "/~") || tenon_path_describe(word, &info) == 0;
}

bool tenon_is_mistyped_command(const tenon_program *program, const tenon_command_line *line) {
    enum { MOST_EDITS = 2 };
    const char *word = tenon_command_line_word(line, 0);
    if (!word || line->first_word || could_be_folder(word))
        return false;

    struct nearest nearest = {.word = word};
    for (size_t i = 0; i < line->commands.count; i++)
        nearest_consider(&nearest, line->commands.items[i]->name);
    for (size_t i = 0; i < line->toolsets.count; i++)
        if (line->toolsets.items[i].command_count)
            nearest_consider(&nearest, line->toolsets.items[i].name);
    nearest_consider(&nearest, "--help");
    nearest_consider(&nearest, "--version");

    if (tenon_toolset_declaring(line->toolsets, word))
        tenon_log(program->name, "%s is a tool; to run it: %s call %s", word, program->name, word);
    else if (nearest.distance <= MOST_EDITS)
        tenon_log(program->name, "'%s' is neither a command nor a folder; the nearest is %s", word,
                  nearest.name);
    else
        return false;

    for (size_t i = 0; i < line->argument_count; i++)
        if (could_be_folder(line->arguments[i].text))
            return false;
    return true;
}
