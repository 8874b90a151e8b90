/* complete.c - what may come next on a command line, for completion/tenon.bash.
 *
 * The arguments are the words so far, the last being the unfinished one. Each line printed is a
 * whole word that fits, or else there is one line, ":files" or ":folders". Everything follows from
 * the declarations: no toolset is opened, and nothing is run.
 */
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "export/fields.h"
#include "schema/type.h"

struct completion {
    const tenon_command_line *line; /* only its toolsets and commands */
    const tenon_command *command;
    const char *words[2]; /* the first plain words */
    size_t word_count;

    const char *typed;
    size_t kept; /* how much of `typed` stays before each offer, such as "--format=" */
    tenon_buffer out, scratch;
};

static void offer(struct completion *completion, const char *name, const char *ending) {
    const char *start = completion->typed + completion->kept;
    if (strncmp(name, start, strlen(start)) == 0)
        tenon_buffer_printf(&completion->out, "%.*s%s%s\n", (int)completion->kept,
                            completion->typed, name, ending);
}

static void offer_tools(struct completion *completion) {
    const tenon_toolsets *toolsets = &completion->line->toolsets;
    for (size_t set = 0; set < toolsets->count; set++)
        for (size_t i = 0; i < toolsets->items[set].tool_count; i++)
            if (toolsets->items[set].tools[i]->role == TENON_ROLE_TOOL)
                offer(completion, tenon_tool_key(toolsets->items[set].tools[i]), "");
}

static void offer_toolsets(struct completion *completion) {
    const char *comma = strrchr(completion->typed, ',');
    if (comma)
        completion->kept = (size_t)(comma + 1 - completion->typed);
    const tenon_toolsets *toolsets = &completion->line->toolsets;
    for (size_t i = 0; i < toolsets->count; i++)
        if (tenon_toolset_has_tools(&toolsets->items[i]))
            offer(completion, toolsets->items[i].name, "");
}

/* Returns whether the type has only a few values. */
static bool offer_choices(struct completion *completion, const tenon_type *type) {
    while (type->kind == TENON_KIND_ARRAY || type->kind == TENON_KIND_NULLABLE)
        type = type->of;
    for (size_t i = 0; type->kind == TENON_KIND_ENUM && i < type->count; i++)
        offer(completion, type->names[i], "");
    if (type->kind == TENON_KIND_BOOLEAN) {
        offer(completion, "true", "");
        offer(completion, "false", "");
    }
    return type->kind == TENON_KIND_ENUM || type->kind == TENON_KIND_BOOLEAN;
}

static void offer_paths(struct completion *completion, const char *placeholder) {
    if (placeholder && strstr(placeholder, "DIR"))
        tenon_buffer_puts(&completion->out, ":folders\n");
    else if (placeholder && strstr(placeholder, "FILE"))
        tenon_buffer_puts(&completion->out, ":files\n");
}

static void offer_value(struct completion *completion, const tenon_field *field) {
    bool is_core = tenon_type_declares(tenon_core_options(), field);
    if (is_core && strcmp(field->name, "tools") == 0)
        offer_toolsets(completion);
    else if (is_core && (strcmp(field->name, "allow") == 0 || strcmp(field->name, "deny") == 0))
        offer_tools(completion);
    else if (!offer_choices(completion, field->type))
        offer_paths(completion, field->placeholder);
}

/* Options */

static const char *spelling_of(struct completion *completion, const tenon_field *field) {
    completion->scratch.size = 0;
    tenon_buffer_puts(&completion->scratch, "--");
    tenon_write_option_name(&completion->scratch, field);
    return tenon_buffer_string(&completion->scratch).data;
}

/* The option that `word` starts with, if it takes a value. */
static const tenon_field *option_with_value(struct completion *completion, const char *word) {
    tenon_string name = {word, strcspn(word, "=")};
    for (size_t owner = 0; owner < tenon_option_owner_count(completion->line); owner++) {
        const tenon_type *options = tenon_options_of(completion->line, owner);
        for (const tenon_field *field = options->fields;
             options->count && field < options->fields + options->count; field++)
            if (tenon_string_is(name, spelling_of(completion, field)))
                return field->type->kind == TENON_KIND_BOOLEAN ? NULL : field;
    }
    return NULL;
}

static void offer_options_of(struct completion *completion, const tenon_type *options) {
    for (size_t i = 0; options && i < options->count; i++)
        offer(completion, spelling_of(completion, &options->fields[i]), "");
}

static void offer_options(struct completion *completion) {
    const tenon_command_line *line = completion->line;
    const tenon_command *command =
        completion->command ? completion->command : line->commands.items[0];
    offer_options_of(completion, command->options);
    offer_options_of(completion, tenon_core_options());
    for (size_t i = 0; i < line->toolsets.count; i++)
        offer_options_of(completion, line->toolsets.items[i].options);
}

/* A tool's parameters */

static void offer_parameter(void *state, const char *key, const tenon_field *field) {
    struct completion *completion = state;
    const tenon_type *type = field->type;
    while (type->kind == TENON_KIND_ARRAY || type->kind == TENON_KIND_NULLABLE)
        type = type->of;

    if (!completion->kept && type->kind != TENON_KIND_STRUCT && field->presence != TENON_VARIANT)
        offer(completion, key, type->kind == TENON_KIND_MAP ? "." : "=");
    else if (completion->kept &&
             tenon_string_is((tenon_string){completion->typed, completion->kept - 1}, key) &&
             !offer_choices(completion, type) && type->kind == TENON_KIND_CSTRING)
        offer_paths(completion, "FILE");
}

static void offer_parameters(struct completion *completion, const char *name) {
    const tenon_toolset *toolset = tenon_toolset_declaring(completion->line->toolsets, name);
    const char *equals = strchr(completion->typed, '=');
    completion->kept = equals ? (size_t)(equals + 1 - completion->typed) : 0;
    if (equals && equals[1] == '@')
        offer_paths(completion, "FILE");
    else if (toolset && !tenon_visit_fields(tenon_declared_tool(toolset, name)->input,
                                            offer_parameter, completion))
        completion->out.failed = true;
}

/* Plain words */

static void offer_commands(struct completion *completion) {
    const tenon_command_line *line = completion->line;
    for (size_t i = 0; i < line->commands.count; i++)
        offer(completion, line->commands.items[i]->name, "");
    for (size_t i = 0; i < line->toolsets.count; i++)
        if (line->toolsets.items[i].command_count)
            offer(completion, line->toolsets.items[i].name, "");
    if (!completion->out.size)
        offer_paths(completion, "DIR");
}

static void offer_for_toolset(struct completion *completion, const tenon_toolset *toolset) {
    for (size_t i = 0; i < toolset->command_count; i++) {
        const tenon_tool *command = toolset->commands[i];
        const tenon_type *input = tenon_tool_input(command);
        const char *name = tenon_tool_key(command);
        size_t first = strcmp(name, toolset->name) == 0 ? 1 : 2, count = completion->word_count;
        if (count < first)
            offer(completion, name, "");
        else if ((first == 1 || strcmp(name, completion->words[1]) == 0) &&
                 count - first < input->count)
            offer_value(completion, &input->fields[count - first]);
    }
}

static void offer_word(struct completion *completion) {
    const tenon_command *command = completion->command;
    size_t count = completion->word_count;
    const tenon_toolset *toolset =
        count
            ? tenon_toolset_named(completion->line->toolsets, tenon_string_of(completion->words[0]))
            : NULL;
    if (!count)
        offer_commands(completion);
    else if (toolset && toolset->command_count)
        offer_for_toolset(completion, toolset);
    else if (!command)
        offer_paths(completion, "DIR");
    else if (count == 1 && command->names_tool)
        offer_tools(completion);
    else if (count == 1 && command->choice)
        for (size_t i = 0; command->choice(i); i++)
            offer(completion, command->choice(i), "");
    else if (command->by_hand)
        offer_parameters(completion, completion->words[1]);
    else
        offer_paths(completion, command->words);
}

static void note_word(struct completion *completion, const char *word) {
    const tenon_commands *commands = &completion->line->commands;
    for (size_t i = 0; !completion->word_count && i < commands->count; i++)
        if (strcmp(word, commands->items[i]->name) == 0)
            completion->command = commands->items[i];
    if (completion->word_count < TENON_COUNT(completion->words))
        completion->words[completion->word_count] = word;
    completion->word_count++;
}

int tenon_command_complete(const tenon_program *program, tenon_commands commands, int argc,
                           char **argv) {
    const tenon_command_line line = {.toolsets = program->toolsets, .commands = commands};
    struct completion completion = {.line = &line, .typed = argc > 1 ? argv[argc - 1] : ""};
    const tenon_field *awaiting = NULL;
    for (int i = 1; i < argc - 1; i++) {
        if (awaiting)
            awaiting = NULL;
        else if (argv[i][0] != '-')
            note_word(&completion, argv[i]);
        else if (!strchr(argv[i], '='))
            awaiting = option_with_value(&completion, argv[i]);
    }

    const char *typed = completion.typed, *equals = strchr(typed, '=');
    if (!awaiting && typed[0] == '-' && equals &&
        (awaiting = option_with_value(&completion, typed)))
        completion.kept = (size_t)(equals + 1 - typed);
    if (awaiting)
        offer_value(&completion, awaiting);
    else if (typed[0] == '-')
        offer_options(&completion);
    else
        offer_word(&completion);
    completion.out.failed |= completion.scratch.failed;
    tenon_buffer_free(&completion.scratch);
    return tenon_print_take(program, &completion.out, EXIT_SUCCESS);
}
