/* list.c - the command that shows tools: to people, to providers, or to the linter. */
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/options/lookup.h"
#include "cli/service/service.h"
#include "export/lint.h"
#include "export/reference.h"

TENON_ENUM(list_format,
    value(AS_TEXT, "text"), value(AS_MARKDOWN, "markdown"), value(AS_MCP, "mcp"),
    value(AS_OPENAI, "openai"), value(AS_OPENAI_STRICT, "openai-strict"),
    value(AS_RESPONSES, "openai-responses"), value(AS_RESPONSES_STRICT, "openai-responses-strict"),
    value(AS_ANTHROPIC, "anthropic"), value(AS_GEMINI, "gemini"));

static const struct {
    tenon_export_format format;
    int flags;
} exports[] = {
    [AS_MARKDOWN] = {TENON_EXPORT_MARKDOWN, 0},
    [AS_MCP] = {TENON_EXPORT_MCP, 0},
    [AS_OPENAI] = {TENON_EXPORT_OPENAI, TENON_EXPORT_NOT_STRICT},
    [AS_OPENAI_STRICT] = {TENON_EXPORT_OPENAI, 0},
    [AS_RESPONSES] = {TENON_EXPORT_OPENAI_RESPONSES, TENON_EXPORT_NOT_STRICT},
    [AS_RESPONSES_STRICT] = {TENON_EXPORT_OPENAI_RESPONSES, 0},
    [AS_ANTHROPIC] = {TENON_EXPORT_ANTHROPIC, 0},
    [AS_GEMINI] = {TENON_EXPORT_GEMINI, 0},
};

TENON_STRUCT(list_options,
    defaulted(format, enum(list_format), AS_TEXT, "The form of the list", .placeholder = "FORMAT"),
    defaulted(lint, boolean, false, "Show instead what would make a model or a client stumble"),
    defaulted(all, boolean, false, "Every tool of the program, whether or not it is served"));

static void indent_json(tenon_buffer *text) {
    tenon_json_error error;
    json_t *value = tenon_json_parse(tenon_buffer_string(text), 0, &error);
    if (value) {
        text->size = 0;
        tenon_json_write(text, value, 2);
    }
    text->failed |= !value && error.fault == TENON_JSON_NO_MEMORY;
    /* Past the parser's limits it stays on one line, which is as valid. */
    tenon_buffer_putc(text, '\n');
    json_decref(value);
}

static int show(const tenon_program *program, const struct list_options *options,
                const tenon_registry *registry) {
    tenon_buffer out = {0};
    tenon_error error;
    if (options->lint) {
        tenon_lint(&out, registry, program->instructions);
    } else if (options->format == AS_TEXT) {
        tenon_write_text_reference(&out, registry);
    } else if (!tenon_export(&out, registry, exports[options->format].format,
                             exports[options->format].flags, &error)) {
        tenon_buffer_free(&out);
        return tenon_complain(program, error.message, EXIT_FAILURE);
    } else if (options->format != AS_MARKDOWN) {
        indent_json(&out);
    }
    return tenon_print_take(program, &out, options->lint && out.size ? EXIT_FAILURE : EXIT_SUCCESS);
}

static bool is_named(void *name, const tenon_tool *tool) {
    return !name || strcmp(tenon_tool_key(tool), name) == 0;
}

/* Only the text has resources and prompts. */
static size_t count_shown(const struct list_options *options, const tenon_registry *registry) {
    return options->format == AS_TEXT ? tenon_registry_size(registry)
                                      : tenon_registry_count(registry);
}

/* Shows those of the registry's tools that the middleware admits, or the one that the line names.
 */
static int show_admitted(const tenon_service *service, const tenon_command_line *line,
                         const struct list_options *options) {
    const char *name = tenon_command_line_tool(line);
    tenon_registry *admitted =
        tenon_registry_admit(service->registry, service->middleware, service->middleware_count);
    tenon_registry *shown =
        admitted ? tenon_registry_admit(
                       admitted, &(tenon_middleware){.state = (void *)name, .admit = is_named}, 1)
                 : NULL;
    int status = !shown ? tenon_complain(service->program, "out of memory", EXIT_FAILURE)
                 : name && !count_shown(options, shown)
                     ? tenon_refuse_tool(service->program, line, name)
                     : show(service->program, options, shown);
    tenon_registry_free(shown);
    tenon_registry_free(admitted);
    return status;
}

static int show_served(const tenon_service *service, const tenon_command_line *line) {
    const struct list_options *options = line->command_options;
    int status = show_admitted(service, line, options);
    tenon_error error;
    if (status || tenon_compose_check_served(line, service->registry, &error))
        return status;
    return tenon_complain(service->program, error.message,
                          options->lint ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* No toolset is opened, so none needs its options, and these tools must never be called. */
static int show_declared(const tenon_program *program, const tenon_command_line *line,
                         const struct list_options *options) {
    static char no_state;
    const char *name = tenon_command_line_tool(line);
    const tenon_toolset *only = name ? tenon_toolset_declaring(line->toolsets, name) : NULL;
    tenon_error error;
    tenon_registry *registry = tenon_registry_create_empty(&error);
    for (size_t i = 0; registry && i < line->toolsets.count; i++) {
        tenon_toolset closed = line->toolsets.items[i];
        closed.open = NULL;
        closed.state = &no_state;
        if (!name || only == &line->toolsets.items[i])
            registry = tenon_registry_with_mount_take(
                registry, tenon_mount_create(&closed, NULL, line->settings, &error), &error);
    }
    if (!registry)
        return tenon_complain(program, error.message, EXIT_FAILURE);
    int status =
        show_admitted(&(tenon_service){.program = program, .registry = registry}, line, options);
    tenon_registry_free(registry);
    return status;
}

int tenon_command_describe_tool(const tenon_program *program, const tenon_command_line *line) {
    return show_declared(program, line, &(struct list_options){.format = AS_TEXT});
}

static int list(const tenon_program *program, const tenon_command_line *line) {
    const struct list_options *options = line->command_options;
    if (tenon_command_line_word(line, line->first_word + 1))
        return tenon_complain(program, "list takes one TOOL at most; --allow chooses several",
                              TENON_EXIT_USAGE);
    if (options->lint && options->format != AS_TEXT)
        return tenon_complain(program, "--lint takes no --format: it checks for all of them",
                              TENON_EXIT_USAGE);

    /* A tool can be looked up without the option that its toolset needs to run. */
    const char *name = tenon_command_line_tool(line);
    const tenon_toolset *toolset = name ? tenon_toolset_declaring(line->toolsets, name) : NULL;
    if (options->all || (toolset && !line->toolset_options[toolset - line->toolsets.items]))
        return show_declared(program, line, options);
    return tenon_with_service(program, line, show_served);
}

const tenon_command tenon_list_command = {
    .name = "list",
    .words = "[TOOL]",
    .doc = "Show the tools, resources and prompts that would be served, or one of them",
    .options = &tenon__struct_list_options,
    .names_tool = true,
    .run = list,
};
