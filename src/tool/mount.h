/* mount.h - a toolset that has been opened. Registries share it, and the last one closes it. */
#ifndef TENON_TOOL_MOUNT_H
#define TENON_TOOL_MOUNT_H

#include "tool/settings.h"

typedef struct tenon_mount {
    atomic_size_t references;
    size_t serial;         /* no other mount of this process ever has it */
    tenon_toolset toolset; /* with its state */
    tenon_settings *settings;
    const char **descriptions; /* one for each tool */
    size_t added_count;        /* of the last tools, which it made as it opened and owns */
    tenon_arena arena;
} tenon_mount;

/* What a mount checks of each tool, for one that uses no state. */
bool tenon_tool_check(const tenon_tool *tool, tenon_error *error);

/* Checks the declarations and opens the toolset. `options` is its decoded options, if it has any,
 * and must last as long as the settings. */
tenon_mount *tenon_mount_create(const tenon_toolset *toolset, const void *options,
                                tenon_settings *settings, tenon_error *error);
void tenon_mount_free(tenon_mount *mount);

#endif
