#include "export/limits.h"

#include "schema/type.h"

enum { LONGEST_NAME = 64, MOST_LEVELS = 10, MOST_PROPERTIES = 5000, MOST_ENUM_VALUES = 1000 };

const char *tenon_count_fault(tenon_export_format format, size_t count) {
    switch (format) {
    case TENON_EXPORT_OPENAI:
    case TENON_EXPORT_OPENAI_RESPONSES: return count > 128 ? "OpenAI refuses over 128 tools" : NULL;
    case TENON_EXPORT_GEMINI: return count > 512 ? "Gemini refuses over 512 tools" : NULL;
    default: return NULL;
    }
}

/* A registry holds only MCP's names: up to 128 letters, digits, underscores, dashes and dots. */
const char *tenon_name_fault(const tenon_tool *tool) {
    const char *name = tenon_tool_key(tool);
    if (strchr(name, '.'))
        return "OpenAI and Anthropic refuse a dot in a name";
    return strlen(name) > LONGEST_NAME ? "OpenAI and Anthropic refuse a name over 64 characters"
                                       : NULL;
}

const char *tenon_gemini_name_fault(const tenon_tool *tool) {
    char first = *tenon_tool_key(tool);
    return tenon_ascii_is_digit(first) || first == '-' || first == '.'
               ? "Gemini refuses a name that does not start with a letter or an underscore"
               : NULL;
}

struct extent {
    size_t levels, properties, enum_values;
};

static void measure(struct extent *extent, const tenon_type *type, size_t level,
                    const struct ancestors *outer) {
    if (tenon_is_ancestor(outer, type)) /* it is a $ref here */
        return;
    level += type->kind == TENON_KIND_STRUCT || type->kind == TENON_KIND_ARRAY;
    if (level > extent->levels)
        extent->levels = level;

    if (type->kind == TENON_KIND_ENUM) {
        extent->enum_values += type->count;
    } else if (type->kind == TENON_KIND_ARRAY || type->kind == TENON_KIND_NULLABLE) {
        measure(extent, type->of, level, outer);
    } else if (type->kind == TENON_KIND_STRUCT || type->kind == TENON_KIND_UNION) {
        extent->properties += type->kind == TENON_KIND_STRUCT ? type->count : 0;
        for (size_t i = 0; i < type->count; i++)
            measure(extent, type->fields[i].type, level, &(struct ancestors){type, outer});
    }
}

const char *tenon_strict_fault(const tenon_tool *tool) {
    struct extent extent = {0};
    measure(&extent, tenon_tool_input(tool), 0, NULL);
    if (extent.levels > MOST_LEVELS)
        return "OpenAI's strict form refuses parameters nested over 10 levels deep";
    if (extent.properties > MOST_PROPERTIES)
        return "OpenAI's strict form refuses over 5000 properties";
    if (extent.enum_values > MOST_ENUM_VALUES)
        return "OpenAI's strict form refuses over 1000 enum values";
    return NULL;
}
