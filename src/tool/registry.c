#include "tool/registry.h"

#include <stdlib.h>

#include "schema/decode.h"
#include "schema/type.h"
#include "tool/roles.h"
#include "tool/uri_template.h"

struct tenon_registry {
    atomic_size_t references;
    tenon_buffer entries, others; /* tools, and the rest; each holds a reference to its mount */
    unsigned roles;

    /* From a name or a URI, which has a colon as no name does, to a position: in `entries`, or
     * counting down from -1 in `others`. jansson's objects are hash tables. */
    json_t *index;
};

tenon_registry *tenon_registry_create_empty(tenon_error *error) {
    tenon_registry *registry = malloc(sizeof *registry);
    json_t *index = json_object();
    if (registry && index) {
        *registry = (tenon_registry){.references = 1, .index = index};
        return registry;
    }
    free(registry);
    json_decref(index);
    tenon_error_set(error, "out of memory");
    return NULL;
}

size_t tenon_registry_count(const tenon_registry *registry) {
    return registry->entries.size / sizeof(tenon_entry);
}

size_t tenon_registry_size(const tenon_registry *registry) {
    return (registry->entries.size + registry->others.size) / sizeof(tenon_entry);
}

bool tenon_registry_differs_only_in_tools(const tenon_registry *one, const tenon_registry *other) {
    size_t size = one->others.size;
    return size == other->others.size &&
           (!size || !memcmp(one->others.data, other->others.data, size));
}

unsigned tenon_registry_roles(const tenon_registry *registry) {
    return registry->roles;
}

const tenon_entry *tenon_registry_entry(const tenon_registry *registry, size_t index) {
    size_t tools = tenon_registry_count(registry);
    return index < tools ? (const tenon_entry *)registry->entries.data + index
                         : (const tenon_entry *)registry->others.data + (index - tools);
}

const tenon_tool *tenon_registry_tool(const tenon_registry *registry, size_t index) {
    return index < tenon_registry_count(registry) ? tenon_registry_entry(registry, index)->tool
                                                  : NULL;
}

static const tenon_entry *look_up(const tenon_registry *registry, tenon_string key) {
    json_t *found = json_object_getn(registry->index, key.data, key.size);
    if (!found)
        return NULL;
    json_int_t position = json_integer_value(found);
    return position >= 0 ? (const tenon_entry *)registry->entries.data + position
                         : (const tenon_entry *)registry->others.data + (-1 - position);
}

const tenon_entry *tenon_registry_find(const tenon_registry *registry, tenon_string name) {
    const tenon_entry *entry = look_up(registry, name);
    return entry && entry->tool->role == TENON_ROLE_TOOL ? entry : NULL;
}

const tenon_entry *tenon_registry_find_any(const tenon_registry *registry, tenon_string name) {
    return !name.size || memchr(name.data, ':', name.size) ? NULL : look_up(registry, name);
}

const tenon_entry *tenon_registry_find_uri(const tenon_registry *registry, tenon_string uri) {
    return uri.size && memchr(uri.data, ':', uri.size) ? look_up(registry, uri) : NULL;
}

const tenon_entry *tenon_registry_match(const tenon_registry *registry, tenon_string uri,
                                        json_t **variables) {
    const tenon_entry *entry = tenon_registry_find_uri(registry, uri);
    if (entry && !tenon_uri_is_template(entry->tool->uri)) {
        *variables = json_object();
        return entry;
    }
    for (size_t i = tenon_registry_count(registry); i < tenon_registry_size(registry); i++) {
        entry = tenon_registry_entry(registry, i);
        if (entry->tool->role == TENON_ROLE_RESOURCE &&
            tenon_uri_template_match(entry->tool->uri, uri, variables))
            return entry;
    }
    return NULL;
}

static bool add_key(tenon_registry *registry, const char *key, json_int_t position,
                    const tenon_entry *entry, tenon_error *error) {
    const tenon_entry *earlier = look_up(registry, tenon_string_of(key));
    if (!earlier)
        return json_object_set_new_nocheck(registry->index, key, json_integer(position)) == 0 ||
               tenon_error_set(error, "out of memory");
    enum tenon_role role = entry->tool->role;
    return tenon_error_set(error, "two %ss are named '%s': one in the toolset %s, and one in %s",
                           role == earlier->tool->role ? tenon_role_name(role) : "handler", key,
                           earlier->mount->toolset.name, entry->mount->toolset.name);
}

/* On failure the registry is freed, and NULL returned. */
static tenon_registry *with_entry(tenon_registry *registry, const tenon_entry *entry,
                                  tenon_error *error) {
    const tenon_tool *tool = entry->tool;
    bool is_tool = tool->role == TENON_ROLE_TOOL;
    tenon_buffer *entries = is_tool ? &registry->entries : &registry->others;
    json_int_t count = (json_int_t)(entries->size / sizeof *entry);
    json_int_t position = is_tool ? count : -1 - count;
    if (!tenon_buffer_reserve(entries, sizeof *entry)) {
        tenon_error_set(error, "out of memory");
    } else if (add_key(registry, tenon_tool_key(tool), position, entry, error) &&
               (tool->role != TENON_ROLE_RESOURCE ||
                add_key(registry, tool->uri, position, entry, error))) {
        tenon_buffer_append(entries, entry, sizeof *entry);
        entry->mount->references++;
        registry->roles |= 1U << tool->role | (tool->lister ? 1U << TENON_ROLE_LISTER : 0) |
                           (tenon_tool_completes(tool) ? 1U << TENON_ROLE_COMPLETER : 0);
        return registry;
    }
    tenon_registry_free(registry);
    return NULL;
}

tenon_registry *tenon_registry_with_mount_take(tenon_registry *registry, tenon_mount *mount,
                                               tenon_error *error) {
    if (!mount) {
        tenon_registry_free(registry);
        return NULL;
    }
    for (size_t i = 0; registry && i < mount->toolset.tool_count; i++) {
        const tenon_entry entry = {mount->toolset.tools[i], mount->descriptions[i], mount};
        registry = with_entry(registry, &entry, error);
    }
    tenon_mount_free(mount);
    return registry;
}

tenon_mount *tenon_registry_mount_named(tenon_registry *registry, const char *name) {
    for (size_t i = 0; i < tenon_registry_size(registry); i++) {
        tenon_mount *mount = tenon_registry_entry(registry, i)->mount;
        if (strcmp(mount->toolset.name, name) == 0) {
            mount->references++;
            return mount;
        }
    }
    return NULL;
}

static tenon_mount *mount_with_defaults(const tenon_toolset *toolset, tenon_settings *settings,
                                        tenon_error *error) {
    if (!toolset->options)
        return tenon_mount_create(toolset, NULL, settings, error);
    if (!tenon_type_check(toolset->options, "the options", error))
        return NULL;
    tenon_decoder decoder = {.problems = {.arena = &settings->arena, .only_count = true}};
    const void *options = tenon_decode(&decoder, toolset->options, NULL);
    if (tenon_arena_failed(&settings->arena))
        tenon_error_set(error, "out of memory");
    else if (decoder.problems.count)
        tenon_error_set(error, "the toolset %s requires an option: use tenon_registry_open",
                        toolset->name);
    else
        return tenon_mount_create(toolset, options, settings, error);
    return NULL;
}

tenon_registry *tenon_registry_create(tenon_toolsets toolsets, tenon_error *error) {
    tenon_settings *settings = tenon_settings_create();
    if (!settings) {
        tenon_error_set(error, "out of memory");
        return NULL;
    }
    tenon_registry *registry = tenon_registry_create_empty(error);
    for (size_t i = 0; registry && i < toolsets.count; i++)
        registry = tenon_registry_with_mount_take(
            registry, mount_with_defaults(&toolsets.items[i], settings, error), error);
    tenon_settings_free(settings);
    return registry;
}

tenon_registry *tenon_registry_merge(tenon_registry *const *parts, size_t count,
                                     tenon_error *error) {
    tenon_registry *merged = tenon_registry_create_empty(error);
    for (size_t part = 0; part < count; part++)
        for (size_t i = 0; merged && i < tenon_registry_size(parts[part]); i++)
            merged = with_entry(merged, tenon_registry_entry(parts[part], i), error);
    return merged;
}

tenon_registry *tenon_registry_admit(const tenon_registry *registry,
                                     const tenon_middleware *middleware, size_t count) {
    tenon_registry *admitted = tenon_registry_create_empty(NULL);
    for (size_t i = 0; admitted && i < tenon_registry_size(registry); i++) {
        const tenon_entry *entry = tenon_registry_entry(registry, i);
        bool kept = true;
        for (size_t hook = 0; hook < count && kept; hook++)
            kept = !middleware[hook].admit ||
                   middleware[hook].admit(middleware[hook].state, entry->tool);
        if (kept)
            admitted = with_entry(admitted, entry, NULL);
    }
    return admitted;
}

void tenon_registry_explain(tenon_buffer *out, const tenon_registry *registry, tenon_string name) {
    tenon_buffer_puts(out, "Unknown tool '");
    tenon_buffer_excerpt(out, name);
    tenon_buffer_puts(out, registry->entries.size ? "'. The tools are: " : "'. There are no tools");
    for (size_t i = 0; i < tenon_registry_count(registry); i++) {
        tenon_buffer_puts(out, i ? ", " : "");
        tenon_buffer_puts(out, tenon_tool_key(tenon_registry_tool(registry, i)));
    }
}

tenon_registry *tenon_registry_retain(tenon_registry *registry) {
    registry->references++;
    return registry;
}

void tenon_registry_free(tenon_registry *registry) {
    if (!registry || --registry->references)
        return;
    for (size_t i = 0; i < tenon_registry_size(registry); i++)
        tenon_mount_free(tenon_registry_entry(registry, i)->mount);
    tenon_buffer_free(&registry->entries);
    tenon_buffer_free(&registry->others);
    json_decref(registry->index);
    free(registry);
}
