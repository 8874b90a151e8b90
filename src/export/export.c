/* export.c - the envelope that each provider wants around a name, a description and a schema. */
#include "export/limits.h"
#include "export/reference.h"
#include "mcp/methods/listing.h"
#include "schema/encode.h"
#include "schema/type.h"
#include "json/write.h"

static const struct envelope {
    const char *before_all, *before_each, *schema_key, *after_each, *after_all;
    bool can_be_strict;
} envelopes[] = {
    [TENON_EXPORT_OPENAI] = {"[", "{\"type\":\"function\",\"function\":{", "parameters", "}}", "]",
                             true},
    [TENON_EXPORT_OPENAI_RESPONSES] = {"[", "{\"type\":\"function\"", "parameters", "}", "]", true},
    [TENON_EXPORT_ANTHROPIC] = {"[", "{", "input_schema", "}", "]", false},
    [TENON_EXPORT_GEMINI] = {"[{\"functionDeclarations\":[", "{", "parametersJsonSchema", "}",
                             "]}]", false},
};

static void write_definition(tenon_buffer *out, const tenon_entry *entry,
                             const struct envelope *envelope, bool strict) {
    json_write_comma(out);
    tenon_buffer_puts(out, envelope->before_each);
    tenon_json_write_member(out, "name", tenon_tool_key(entry->tool));
    tenon_json_write_member(out, "description", entry->description);
    tenon_json_write_key(out, envelope->schema_key);
    tenon_describe(out, tenon_tool_input(entry->tool), strict ? TENON_STRICT_INPUT : TENON_INPUT);
    /* Always said: left to itself, the Responses API makes optional parameters compulsory. */
    if (envelope->can_be_strict)
        tenon_buffer_puts(out, strict ? ",\"strict\":true" : ",\"strict\":false");
    tenon_buffer_puts(out, envelope->after_each);
}

static bool write_for_provider(tenon_buffer *out, const tenon_registry *registry,
                               tenon_export_format format, int flags, tenon_error *error) {
    const struct envelope *envelope = &envelopes[format];
    bool strict = envelope->can_be_strict && !(flags & TENON_EXPORT_NOT_STRICT);
    size_t count = tenon_registry_count(registry);
    const char *too_many = tenon_count_fault(format, count);
    if (too_many)
        return tenon_error_set(error, "%s, and there are %zu", too_many, count);
    tenon_buffer_puts(out, count ? envelope->before_all : "[");
    for (size_t i = 0; i < count; i++) {
        const tenon_entry *entry = tenon_registry_entry(registry, i);
        const char *fault = format == TENON_EXPORT_GEMINI ? tenon_gemini_name_fault(entry->tool)
                                                          : tenon_name_fault(entry->tool);
        if (fault || (strict && (fault = tenon_strict_fault(entry->tool))))
            return tenon_error_set(error, "%s: %s", tenon_tool_key(entry->tool), fault);
        write_definition(out, entry, envelope, strict);
    }
    tenon_buffer_puts(out, count ? envelope->after_all : "]");
    return true;
}

static void write_for_mcp(tenon_buffer *out, const tenon_registry *registry) {
    tenon_buffer_puts(out, "{\"tools\":[");
    for (size_t i = 0; i < tenon_registry_count(registry); i++) {
        json_write_comma(out);
        tenon_write_tool(out, tenon_registry_entry(registry, i), REVISION_BY_DEFAULT);
    }
    tenon_buffer_puts(out, "]}");
}

bool tenon_export(tenon_buffer *out, const tenon_registry *registry, tenon_export_format format,
                  int flags, tenon_error *error) {
    size_t start = out->size;
    bool written = true;
    if (format == TENON_EXPORT_MCP)
        write_for_mcp(out, registry);
    else if (format == TENON_EXPORT_MARKDOWN)
        tenon_write_markdown_reference(out, registry);
    else
        written = write_for_provider(out, registry, format, flags, error);

    if (written && out->failed)
        written = tenon_error_set(error, "out of memory");
    if (!written)
        out->size = start;
    return written;
}
