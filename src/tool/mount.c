#include "tool/mount.h"

#include <stdio.h>
#include <stdlib.h>

#include "folders/folders.h"
#include "schema/type.h"
#include "tool/roles.h"

struct tenon_setup {
    tenon_mount *mount;
    tenon_error error;
    bool failed;
    tenon_buffer *tools, *descriptions; /* the mount's two lists, once a tool has been added */
};

bool tenon_setup_fail(tenon_setup *setup, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(setup->error.message, sizeof setup->error.message, format, values);
    va_end(values);
    setup->failed = true;
    return false;
}

const char *tenon_setup_format(tenon_setup *setup, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_string text = tenon_arena_vformat(&setup->mount->arena, format, values);
    va_end(values);
    return text.data;
}

void tenon_setup_describe(tenon_setup *setup, const char *tool, const char *format, ...) {
    tenon_mount *mount = setup->mount;
    for (size_t i = 0; i < mount->toolset.tool_count; i++) {
        if (strcmp(tenon_tool_key(mount->toolset.tools[i]), tool) != 0)
            continue;
        va_list values;
        va_start(values, format);
        const char *addition = tenon_arena_vformat(&mount->arena, format, values).data;
        va_end(values);
        mount->descriptions[i] =
            tenon_setup_format(setup, "%s %s", mount->descriptions[i], addition);
        return;
    }
    tenon_setup_fail(setup, "the %s toolset has no tool '%s' to describe", mount->toolset.name,
                     tool);
}

static tenon_buffer *buffer_of(tenon_mount *mount, const void *pointers) {
    tenon_buffer *buffer = tenon_arena_buffer(&mount->arena);
    tenon_buffer_append(buffer, pointers, mount->toolset.tool_count * sizeof(void *));
    return buffer;
}

static bool add_tool(tenon_setup *setup, const tenon_tool *tool) {
    tenon_mount *mount = setup->mount;
    if (!setup->tools) {
        setup->tools = buffer_of(mount, mount->toolset.tools);
        setup->descriptions = buffer_of(mount, mount->descriptions);
    }
    /* Either list may move, and must be kept even if the other cannot grow. */
    tenon_buffer_append(setup->tools, &tool, sizeof tool);
    if (setup->tools->failed)
        return false;
    mount->toolset.tools = (const void *)setup->tools->data;
    tenon_buffer_append(setup->descriptions, &tool->doc, sizeof tool->doc);
    if (setup->descriptions->failed)
        return false;
    mount->descriptions = (void *)setup->descriptions->data;
    mount->toolset.tool_count++;
    mount->added_count++;
    return true;
}

bool tenon_setup_add_take(tenon_setup *setup, tenon_builder *builder) {
    tenon_error error;
    tenon_tool *tool = tenon_builder_finish_take(builder, &error);
    const tenon_toolset *toolset = &setup->mount->toolset;
    if (tool && !toolset->adds_tools)
        tenon_error_set(&error, "the %s toolset needs the trait adds_tools", toolset->name);
    else if (tool && add_tool(setup, tool))
        return true;
    else if (tool)
        tenon_error_set(&error, "out of memory");
    tenon_tool_free(tool);
    return tenon_setup_fail(setup, "%s", error.message);
}

/* No shell reads a client's configuration, so a ~ arrives as it is. */
const char *tenon_setup_path(tenon_setup *setup, const char *chosen, enum tenon_user_folder folder,
                             const char *usual) {
    if (chosen && !(*chosen == '~' && chosen[1] && strchr(tenon_path_separators, chosen[1])))
        return chosen;
    char path[TENON_PATH_MAX];
    int error = tenon_user_folder(chosen ? TENON_USER_HOME : folder, path);
    if (tenon_is_shortage(error))
        tenon_setup_fail(setup, "cannot find the home folder: %s", strerror(error));
    return error ? NULL : tenon_setup_format(setup, "%s/%s", path, chosen ? chosen + 2 : usual);
}

void tenon_setup_hide(tenon_setup *setup, const char *path) {
    if (!tenon_folders_hide_file(setup->mount->settings->folders, path, &setup->error))
        setup->failed = true;
}

bool tenon_setup_read_only(const tenon_setup *setup) {
    return setup->mount->settings->read_only;
}

/* The rule that MCP gives, since 2025-11-25. */
static bool is_legal_name(const char *name) {
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return size >= 1 && size <= 128 && !name[size];
}

static bool check_tools(const tenon_toolset *toolset, const tenon_tool *const *tools, size_t count,
                        tenon_error *error) {
    for (size_t i = 0; i < count; i++) {
        const char *name = tenon_tool_key(tools[i]);
        if (!is_legal_name(name))
            return tenon_error_set(
                error, "'%s' is not a legal name for a tool: use 1 to 128 of A-Z a-z 0-9 _ - .",
                name);
        if (tools[i]->stateful && !toolset->state && !toolset->open)
            return tenon_error_set(error, "%s: the tool uses a state, and was given none", name);
        if (tools[i]->state_name && toolset->state_name &&
            strcmp(tools[i]->state_name, toolset->state_name) != 0)
            return tenon_error_set(error, "%s: the tool uses struct %s, but its toolset has %s",
                                   name, tools[i]->state_name, toolset->state_name);
        if (tools[i]->pure && (tools[i]->effect == TENON_WRITES || tools[i]->open_world))
            return tenon_error_set(error, "%s: a tool that writes or is open_world is not pure",
                                   name);
        if (!tenon_type_check(tools[i]->input, name, error) ||
            !tenon_type_check(tools[i]->output, name, error) ||
            !tenon_role_check(tools[i], error) ||
            !check_tools(toolset, &tools[i]->lister, tools[i]->lister != NULL, error) ||
            !check_tools(toolset, &tools[i]->completer, tools[i]->completer != NULL, error))
            return false;
    }
    return true;
}

bool tenon_tool_check(const tenon_tool *tool, tenon_error *error) {
    return check_tools(&(tenon_toolset){0}, &tool, 1, error);
}

static bool open_mount(tenon_mount *mount, const tenon_toolset *toolset, const void *options,
                       tenon_error *error) {
    mount->descriptions = tenon_arena_alloc(&mount->arena, toolset->tool_count, sizeof(char *));
    if (toolset->open && !toolset->state)
        mount->toolset.state = tenon_arena_alloc(&mount->arena, 1, toolset->state_size);
    if (tenon_arena_failed(&mount->arena))
        return tenon_error_set(error, "out of memory");
    for (size_t i = 0; i < toolset->tool_count; i++)
        mount->descriptions[i] = toolset->tools[i]->doc;
    if (!toolset->open)
        return true;

    tenon_setup setup = {.mount = mount};
    if (toolset->open(&setup, mount->toolset.state, options))
        mount->toolset.close = toolset->close;
    else if (!setup.failed)
        tenon_setup_fail(&setup, "the %s toolset could not be opened", toolset->name);
    if (tenon_arena_failed(&mount->arena))
        return tenon_error_set(error, "out of memory");
    return !setup.failed || tenon_error_set(error, "%s", setup.error.message);
}

tenon_mount *tenon_mount_create(const tenon_toolset *toolset, const void *options,
                                tenon_settings *settings, tenon_error *error) {
    if (!check_tools(toolset, toolset->tools, toolset->tool_count, error) ||
        !check_tools(toolset, toolset->commands, toolset->command_count, error))
        return NULL;
    tenon_mount *mount = malloc(sizeof *mount);
    if (!mount) {
        tenon_error_set(error, "out of memory");
        return NULL;
    }
    static atomic_size_t mounts_made;
    *mount = (tenon_mount){.references = 1,
                           .serial = mounts_made++,
                           .toolset = *toolset,
                           .settings = tenon_settings_retain(settings)};
    mount->toolset.close = NULL; /* until it has opened */
    if (open_mount(mount, toolset, options, error))
        return mount;
    tenon_mount_free(mount);
    return NULL;
}

void tenon_mount_free(tenon_mount *mount) {
    if (!mount || --mount->references)
        return;
    while (mount->added_count--)
        tenon_tool_free((tenon_tool *)mount->toolset.tools[--mount->toolset.tool_count]);
    if (mount->toolset.close)
        mount->toolset.close(mount->toolset.state);
    tenon_arena_free(&mount->arena);
    tenon_settings_free(mount->settings);
    free(mount);
}
