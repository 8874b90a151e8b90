/* toolsets.h - finding things by name among what a program declares, served or not. */
#ifndef TENON_CLI_TOOLSETS_H
#define TENON_CLI_TOOLSETS_H

#include "tool/registry.h"

/* Unlike one that has only commands. */
static inline bool tenon_toolset_has_tools(const tenon_toolset *toolset) {
    return toolset->tool_count || toolset->adds_tools;
}

/* Each returns NULL if there is none. */

const tenon_toolset *tenon_toolset_named(tenon_toolsets toolsets, tenon_string name);
const tenon_tool *tenon_declared_tool(const tenon_toolset *toolset, const char *name);

/* The first toolset that has a tool of that name. */
const tenon_toolset *tenon_toolset_declaring(tenon_toolsets toolsets, const char *name);

/* The option without which a toolset is not served. */
const tenon_field *tenon_required_option(const tenon_toolset *toolset);

#endif
