/* registry.h - the inside of a registry: tools in order of declaration, and an index by name.
 *
 * A stable order keeps a client's prompt cache warm. A registry is only added to before it is
 * shared. Its resources and prompts come after its tools, past tenon_registry_count.
 */
#ifndef TENON_TOOL_REGISTRY_H
#define TENON_TOOL_REGISTRY_H

#include "tool/mount.h"

typedef struct tenon_entry {
    const tenon_tool *tool;
    const char *description;
    tenon_mount *mount;
} tenon_entry;

tenon_registry *tenon_registry_create_empty(tenon_error *error);

/* Takes both, and returns the registry with the mount's tools added. NULL if that fails, or if
 * `mount` is NULL. */
tenon_registry *tenon_registry_with_mount_take(tenon_registry *registry, tenon_mount *mount,
                                               tenon_error *error);

/* The mount of the toolset with that name, to be freed; or NULL. */
tenon_mount *tenon_registry_mount_named(tenon_registry *registry, const char *name);

/* A registry of the tools that every middleware admits. NULL without memory. */
tenon_registry *tenon_registry_admit(const tenon_registry *registry,
                                     const tenon_middleware *middleware, size_t count);

/* Of entries of every role. */
size_t tenon_registry_size(const tenon_registry *registry);

bool tenon_registry_differs_only_in_tools(const tenon_registry *one, const tenon_registry *other);

/* The bit 1 << role for each that it has. Whatever can be completed counts as a completer. */
unsigned tenon_registry_roles(const tenon_registry *registry);

const tenon_entry *tenon_registry_entry(const tenon_registry *registry, size_t index);

/* A tool; an entry of any role; and a resource, by its URI or template as that was declared. */
const tenon_entry *tenon_registry_find(const tenon_registry *registry, tenon_string name);
const tenon_entry *tenon_registry_find_any(const tenon_registry *registry, tenon_string name);
const tenon_entry *tenon_registry_find_uri(const tenon_registry *registry, tenon_string uri);

/* The resource with that URI, or else the first template that it fits. If there is one,
 * `*variables` is a new object, or NULL without memory. */
const tenon_entry *tenon_registry_match(const tenon_registry *registry, tenon_string uri,
                                        json_t **variables);

/* Appends the message for a name that was not found, which lists the tools that exist. */
void tenon_registry_explain(tenon_buffer *out, const tenon_registry *registry, tenon_string name);

#endif
