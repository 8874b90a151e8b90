/* registry.h - the inside of a registry: tools in order of declaration, and an index by name.
 *
 * A stable order keeps a client's prompt cache warm. A registry is only added to before it is
 * shared.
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

const tenon_entry *tenon_registry_entry(const tenon_registry *registry, size_t index);
const tenon_entry *tenon_registry_find(const tenon_registry *registry, tenon_string name);

/* Appends the message for a name that was not found, which lists the tools that exist. */
void tenon_registry_explain(tenon_buffer *out, const tenon_registry *registry, tenon_string name);

#endif
