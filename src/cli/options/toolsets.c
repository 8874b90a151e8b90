#include "cli/options/toolsets.h"

const tenon_tool *tenon_declared_tool(const tenon_toolset *toolset, const char *name) {
    for (size_t i = 0; i < toolset->tool_count; i++)
        if (strcmp(tenon_tool_key(toolset->tools[i]), name) == 0)
            return toolset->tools[i];
    return NULL;
}

const tenon_toolset *tenon_toolset_declaring(tenon_toolsets toolsets, const char *name) {
    for (size_t i = 0; i < toolsets.count; i++)
        if (tenon_declared_tool(&toolsets.items[i], name))
            return &toolsets.items[i];
    return NULL;
}

const tenon_toolset *tenon_toolset_named(tenon_toolsets toolsets, tenon_string name) {
    for (size_t i = 0; i < toolsets.count; i++)
        if (tenon_string_is(name, toolsets.items[i].name))
            return &toolsets.items[i];
    return NULL;
}

const tenon_field *tenon_required_option(const tenon_toolset *toolset) {
    for (size_t i = 0; toolset->options && i < toolset->options->count; i++)
        if (toolset->options->fields[i].presence == TENON_REQUIRED)
            return &toolset->options->fields[i];
    return NULL;
}
