#include "tool/roles.h"

#include "schema/type.h"
#include "tool/uri_template.h"

const char *tenon_role_name(enum tenon_role role) {
    static const char *const names[] = {[TENON_ROLE_TOOL] = "tool",
                                        [TENON_ROLE_RESOURCE] = "resource",
                                        [TENON_ROLE_PROMPT] = "prompt",
                                        [TENON_ROLE_LISTER] = "lister",
                                        [TENON_ROLE_COMPLETER] = "completer"};
    return names[role];
}

static bool check_object(const tenon_tool *tool, const char *setting, const char *text,
                         tenon_error *error) {
    if (!text)
        return true;
    tenon_json_error why = {.message = "it is another kind of value"};
    json_t *value = tenon_json_parse(tenon_string_of(text), 0, &why);
    bool is_object = json_is_object(value);
    json_decref(value);
    return is_object || tenon_error_set(error, "%s: .%s must be a JSON object: %s",
                                        tenon_tool_key(tool), setting, why.message);
}

bool tenon_role_check(const tenon_tool *tool, tenon_error *error) {
    const char *name = tenon_tool_key(tool);
    bool is_resource = tool->role == TENON_ROLE_RESOURCE;
    for (const tenon_icon *icon = tool->icons; icon && icon->src; icon++)
        if (icon->theme && strcmp(icon->theme, "light") != 0 && strcmp(icon->theme, "dark") != 0)
            return tenon_error_set(error, "%s: an icon's theme is light or dark", name);
    if (tool->role != TENON_ROLE_TOOL && tool->effect == TENON_WRITES)
        return tenon_error_set(error, "%s: a %s cannot write", name, tenon_role_name(tool->role));
    if (tool->lister && (!is_resource || tool->lister->role != TENON_ROLE_LISTER))
        return tenon_error_set(error, "%s: .lister is for a resource, and takes a TENON_LISTER",
                               name);
    if (tool->completer && ((!is_resource && tool->role != TENON_ROLE_PROMPT) ||
                            tool->completer->role != TENON_ROLE_COMPLETER))
        return tenon_error_set(
            error, "%s: .completer is for a resource or a prompt, and takes a TENON_COMPLETER",
            name);
    if (!(tool->ttl >= 0 && tool->ttl <= 1e9))
        return tenon_error_set(error, "%s: .ttl must be between 0 and 1e9 seconds", name);
    return check_object(tool, "meta", tool->meta, error) &&
           check_object(tool, "input_schema", tool->input_schema, error) &&
           (!is_resource || tenon_uri_template_check(tool, error));
}

size_t tenon_type_choices(const tenon_type *type, const char *const **choices) {
    static const char *const truths[] = {"true", "false"};
    if (type->kind == TENON_KIND_NULLABLE)
        return tenon_type_choices(type->of, choices);
    *choices = type->kind == TENON_KIND_ENUM ? type->names : truths;
    if (type->kind == TENON_KIND_BOOLEAN)
        return TENON_COUNT(truths);
    return type->kind == TENON_KIND_ENUM ? type->count : 0;
}

bool tenon_tool_completes(const tenon_tool *tool) {
    const char *const *choices;
    for (size_t i = 0; tool->role != TENON_ROLE_TOOL && i < tenon_tool_input(tool)->count; i++)
        if (tool->completer || tenon_type_choices(tool->input->fields[i].type, &choices))
            return true;
    return false;
}

tenon_result tenon_as_assistant(tenon_call *call, tenon_result messages) {
    tenon_result copy = tenon_join(call, &messages, 1);
    for (size_t i = 0; copy.outcome == TENON_OK && i < copy.block_count; i++)
        ((tenon_block *)copy.blocks)[i].from_assistant = true;
    return copy;
}
