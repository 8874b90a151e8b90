#include "cli/service/compose.h"

#include <errno.h>

#include "cli/options/toolsets.h"
#include "folders/folders.h"

/* A model must not rewrite the record of its calls, nor read what other sessions sent. */
static bool hide_log(tenon_folders *folders, const char *path, tenon_error *error) {
    return !path || !tenon_path_is_absolute(path) || tenon_folders_hide_file(folders, path, error);
}

bool tenon_compose_folders(const tenon_command_line *line, size_t first_word, bool quietly,
                           tenon_error *error) {
    tenon_settings *settings = line->settings;
    if (!hide_log(settings->folders, line->log, error) ||
        !hide_log(settings->folders, line->trace, error))
        return false;
    for (size_t i = 0; i < line->options->hide.count; i++)
        if (!tenon_folders_hide_glob(settings->folders, line->options->hide.items[i], error))
            return false;
    for (size_t i = 0; i < line->options->expose.count; i++)
        if (!tenon_folders_expose_glob(settings->folders, line->options->expose.items[i], error))
            return false;

    bool takes_dirs = !line->command || !line->command->names_tool;
    for (size_t i = 0, words = 0; i < line->argument_count; i++) {
        const tenon_argument *argument = &line->arguments[i];
        bool is_dir = !argument->field && takes_dirs && words++ >= first_word;
        bool read_only = tenon_argument_is(argument, "read_root");
        if (!is_dir && !read_only && !tenon_argument_is(argument, "root"))
            continue;
        settings->names_folders = true;
        tenon_error why;
        if (!tenon_folders_allow_named(settings->folders, argument->text, read_only, &why) &&
            !quietly)
            tenon_settings_log(settings, "%s", why.message);
    }
    /* If it cannot be used, a tool that needs a folder says that there is none. */
    errno = 0;
    if (!settings->names_folders && line->command && line->command->by_hand &&
        !tenon_folders_allow(settings->folders, ".", false, error) && tenon_is_shortage(errno))
        return false;
    return !settings->names_folders || tenon_folders_count(settings->folders) ||
           tenon_error_set(error, "none of the folders that were named can be used");
}

static const void *options_for(const tenon_command_line *line, const tenon_toolset *toolset,
                               tenon_error *error) {
    const void *options = line->toolset_options[toolset - line->toolsets.items];
    if (!options) {
        tenon_buffer *name = tenon_arena_buffer(&line->settings->arena);
        tenon_write_option_name(name, tenon_required_option(toolset));
        tenon_error_set(error, "the %s toolset needs --%s", toolset->name,
                        tenon_buffer_string(name).data);
    }
    return options;
}

bool tenon_compose_check_served(const tenon_command_line *line, const tenon_registry *registry,
                                tenon_error *error) {
    for (size_t i = 0; !tenon_registry_size(registry) && i < line->toolsets.count; i++) {
        tenon_error why;
        if (!options_for(line, &line->toolsets.items[i], &why))
            return tenon_error_set(error, "no tool is served: %s", why.message);
    }
    return true;
}

tenon_mount *tenon_compose_mount(const tenon_command_line *line, const tenon_toolset *toolset,
                                 tenon_error *error) {
    const void *options = options_for(line, toolset, error);
    return options ? tenon_mount_create(toolset, options, line->settings, error) : NULL;
}

static bool refuse_toolset(const tenon_command_line *line, tenon_string name, tenon_error *error) {
    tenon_buffer *names = tenon_arena_buffer(&line->settings->arena);
    for (size_t i = 0; i < line->toolsets.count; i++)
        if (tenon_toolset_has_tools(&line->toolsets.items[i]))
            tenon_buffer_printf(names, "%s%s", names->size ? ", " : "",
                                line->toolsets.items[i].name);
    return tenon_error_set(error, "unknown toolset '%.*s'; the toolsets are %s", (int)name.size,
                           name.data, tenon_buffer_string(names).data);
}

struct choice {
    const tenon_toolset **toolsets;
    size_t count;
};

static void choose(struct choice *choice, const tenon_toolset *toolset) {
    for (size_t i = 0; i < choice->count; i++)
        if (choice->toolsets[i] == toolset)
            return;
    choice->toolsets[choice->count++] = toolset;
}

static bool choose_named(struct choice *choice, const tenon_command_line *line, const char *names,
                         tenon_error *error) {
    for (const char *at = names + strspn(names, ", "); *at; at += strspn(at, ", ")) {
        tenon_string name = {at, strcspn(at, ", ")};
        const tenon_toolset *toolset = tenon_toolset_named(line->toolsets, name);
        if (!toolset || !tenon_toolset_has_tools(toolset))
            return refuse_toolset(line, name, error);
        choose(choice, toolset);
        at += name.size;
    }
    return true;
}

/* A tool that is asked for by name brings its toolset, unless a chosen one has such a tool. */
static void choose_for_tool(struct choice *choice, const tenon_command_line *line,
                            const char *name) {
    for (size_t i = 0; i < choice->count; i++)
        if (tenon_declared_tool(choice->toolsets[i], name))
            return;
    const tenon_toolset *toolset = tenon_toolset_declaring(line->toolsets, name);
    if (toolset && !tenon_required_option(toolset))
        choose(choice, toolset);
}

static bool choose_toolsets(struct choice *choice, const tenon_command_line *line,
                            tenon_error *error) {
    const tenon_words *named = &line->options->tools;
    for (size_t i = 0; i < named->count; i++)
        if (!choose_named(choice, line, named->items[i], error))
            return false;

    for (size_t i = 0; i < line->toolsets.count; i++) {
        const tenon_toolset *toolset = &line->toolsets.items[i];
        if (tenon_required_option(toolset)
                ? line->toolset_options[i] != NULL
                : !named->count && !toolset->on_request && tenon_toolset_has_tools(toolset))
            choose(choice, toolset);
    }
    if (!named->count && tenon_command_line_tool(line))
        choose_for_tool(choice, line, tenon_command_line_tool(line));
    /* A program that was built with nothing else serves what it has. */
    for (size_t i = 0; !named->count && !choice->count && i < line->toolsets.count; i++)
        if (line->toolset_options[i])
            choose(choice, &line->toolsets.items[i]);
    return true;
}

static bool add_rules(tenon_policy *policy, tenon_words patterns, bool denies,
                      const tenon_registry *registry, tenon_error *error) {
    for (size_t i = 0; i < patterns.count; i++)
        if (!tenon_policy_add(policy, patterns.items[i], denies, registry, error))
            return false;
    return true;
}

tenon_registry *tenon_compose_registry(const tenon_command_line *line, tenon_policy *policy,
                                       tenon_error *error) {
    *policy = (tenon_policy){.read_only = line->options->read_only};
    struct choice choice = {
        tenon_arena_alloc(&line->settings->arena, line->toolsets.count, sizeof *choice.toolsets),
        0};
    if (!choice.toolsets) {
        tenon_error_set(error, "out of memory");
        return NULL;
    }
    if (!choose_toolsets(&choice, line, error))
        return NULL;

    tenon_registry *registry = tenon_registry_create_empty(error);
    for (size_t i = 0; registry && i < choice.count; i++)
        registry = tenon_registry_with_mount_take(
            registry, tenon_compose_mount(line, choice.toolsets[i], error), error);
    if (registry && add_rules(policy, line->options->allow, false, registry, error) &&
        add_rules(policy, line->options->deny, true, registry, error))
        return registry;
    tenon_registry_free(registry);
    return NULL;
}

static tenon_registry *open_admitted(const tenon_command_line *line, tenon_error *error) {
    tenon_policy policy;
    tenon_registry *all = tenon_compose_registry(line, &policy, error), *admitted = NULL;
    const tenon_middleware middleware = tenon_policy_middleware(&policy);
    if (all && !(admitted = tenon_registry_admit(all, &middleware, 1)))
        tenon_error_set(error, "out of memory");
    tenon_registry_free(all);
    tenon_policy_free(&policy);
    return admitted;
}

tenon_registry *tenon_registry_open(tenon_toolsets toolsets, const char *const *options,
                                    tenon_error *error) {
    tenon_command_line line;
    tenon_registry *registry = NULL;
    if (tenon_command_line_read_words(&line, toolsets, options, error) &&
        tenon_compose_folders(&line, 0, false, error))
        registry = open_admitted(&line, error);
    tenon_settings_free(line.settings);
    return registry;
}
