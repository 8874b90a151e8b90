#include "export/reference.h"

#include "export/fields.h"
#include "schema/encode.h"
#include "schema/type.h"
#include "tool/roles.h"

enum { LINE_WIDTH = 100 };

struct page {
    tenon_buffer *out;
    tenon_buffer scratch;
    bool of_result;
};

void tenon_write_folded(tenon_buffer *out, size_t column, size_t indent, const char *text) {
    for (; *text; text += strspn(text, " \n")) {
        size_t word = strcspn(text, " \n");
        if (column > indent && column + 1 + word > LINE_WIDTH) {
            tenon_buffer_putc(out, '\n');
            column = 0;
        }
        for (size_t start = column < indent ? indent : column + 1; column < start; column++)
            tenon_buffer_putc(out, ' ');
        tenon_buffer_append(out, text, word);
        column += word;
        text += word;
    }
    tenon_buffer_putc(out, '\n');
}

/* What both forms say */

static void write_range(tenon_buffer *out, const tenon_type *type, const char *before,
                        const char *after) {
    tenon_buffer range = {0};
    tenon_type_write_range(&range, type);
    const char *after_verb = strchr(tenon_buffer_string(&range).data, ' ');
    if (after_verb && after_verb[1]) {
        tenon_buffer_puts(out, before);
        tenon_buffer_puts(out, after_verb + 1);
        tenon_buffer_puts(out, after);
    }
    out->failed |= range.failed;
    tenon_buffer_free(&range);
}

static void write_type(tenon_buffer *out, const tenon_type *type) {
    if (type->kind == TENON_KIND_ENUM) {
        write_range(out, type, "", "");
    } else if (type->kind == TENON_KIND_NULLABLE) {
        write_type(out, type->of);
        tenon_buffer_puts(out, " or null");
    } else if (type->of) {
        tenon_buffer_puts(out, type->kind == TENON_KIND_MAP ? "map of " : "array of ");
        write_type(out, type->of);
    } else if (type->kind == TENON_KIND_JSON) {
        tenon_buffer_puts(out, "any JSON");
    } else {
        tenon_type_write_name(out, type);
    }
    if (tenon_type_is_recursive(type))
        tenon_buffer_printf(out, " (%s, which is recursive)", type->name);
    if (type->bounded || type->format)
        write_range(out, type, " (", ")");
}

static void write_presence(tenon_buffer *out, const tenon_field *field, bool of_result) {
    if (field->presence == TENON_VARIANT) {
        tenon_buffer_puts(out, "one form");
    } else if (field->presence == TENON_OPTIONAL) {
        tenon_buffer_puts(out, "optional");
    } else if (of_result || !field->fallback) {
        tenon_buffer_puts(out, of_result ? "always" : "required");
    } else {
        tenon_buffer_puts(out, "default ");
        tenon_encode(out, field->type, field->fallback);
    }
}

/* Such as "integer, default 1". It lasts until the next. */
static const char *summary_of(struct page *page, const tenon_field *field) {
    page->scratch.size = 0;
    write_type(&page->scratch, field->type);
    tenon_buffer_puts(&page->scratch, ", ");
    write_presence(&page->scratch, field, page->of_result);
    return tenon_buffer_string(&page->scratch).data;
}

static const char *effect_of(const tenon_tool *tool) {
    if (tool->effect == TENON_READS)
        return tool->open_world ? "reads, outside the server too" : "reads";
    return tool->open_world ? "writes, outside the server too" : "writes";
}

/* The toolset that starts at `index`, or NULL if the tool before is of the same. */
static const tenon_toolset *toolset_starting(const tenon_registry *registry, size_t index) {
    const tenon_mount *mount = tenon_registry_entry(registry, index)->mount;
    return index && tenon_registry_entry(registry, index - 1)->mount == mount ? NULL
                                                                              : &mount->toolset;
}

static void visit(struct page *page, const tenon_type *type, bool of_result,
                  tenon_field_visitor *write) {
    page->of_result = of_result;
    if (!tenon_visit_fields(type, write, page) || page->scratch.failed)
        page->out->failed = true;
    tenon_buffer_free(&page->scratch);
}

/* Text */

static void write_text_field(void *state, const char *key, const tenon_field *field) {
    enum { KEY_COLUMN = 4, DOC_COLUMN = 8 };
    struct page *page = state;
    tenon_buffer_printf(page->out, "%*s%s:", KEY_COLUMN, "", key);
    tenon_write_folded(page->out, KEY_COLUMN + strlen(key) + 1, KEY_COLUMN + 1,
                       summary_of(page, field));
    tenon_write_folded(page->out, 0, DOC_COLUMN, field->doc);
}

void tenon_write_text_reference(tenon_buffer *out, const tenon_registry *registry) {
    struct page page = {.out = out};
    size_t count = tenon_registry_size(registry);
    for (size_t i = 0; i < count; i++) {
        const tenon_entry *entry = tenon_registry_entry(registry, i);
        const tenon_tool *tool = entry->tool;
        tenon_buffer_printf(out, "%s%s (%s; %s%s%s)\n", i ? "\n" : "", tenon_tool_key(tool),
                            entry->mount->toolset.name,
                            tool->role == TENON_ROLE_TOOL ? effect_of(tool)
                                                          : tenon_role_name(tool->role),
                            tool->uri ? " " : "", tool->uri ? tool->uri : "");
        tenon_write_folded(out, 0, 2, entry->description);
        visit(&page, tool->input, false, write_text_field);
        if (tool->output && count == 1) {
            tenon_buffer_puts(out, "  Its result:\n");
            visit(&page, tool->output, true, write_text_field);
        }
    }
}

/* Markdown */

/* A description is plain text, in which a glob's stars or a bar must not become markup. */
static void write_escaped(tenon_buffer *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|~^&$#", *at))
            tenon_buffer_putc(out, '\\');
        tenon_buffer_putc(out, *at == '\n' || *at == '\r' ? ' ' : *at);
    }
}

static void write_markdown_field(void *state, const char *key, const tenon_field *field) {
    struct page *page = state;
    tenon_buffer_puts(page->out, "- **");
    write_escaped(page->out, key);
    tenon_buffer_puts(page->out, "**: ");
    write_escaped(page->out, summary_of(page, field));
    tenon_buffer_puts(page->out, ". ");
    write_escaped(page->out, field->doc);
    tenon_buffer_putc(page->out, '\n');
}

/* A list, since a table of such long cells is hard to read in a man page. */
static void write_list(struct page *page, const tenon_type *type, bool of_result) {
    if (!type)
        return;
    tenon_buffer_puts(page->out, of_result ? "\nIts result:\n\n" : "\nParameters:\n\n");
    visit(page, type, of_result, write_markdown_field);
}

void tenon_write_markdown_reference(tenon_buffer *out, const tenon_registry *registry) {
    struct page page = {.out = out};
    for (size_t i = 0; i < tenon_registry_count(registry); i++) {
        const tenon_entry *entry = tenon_registry_entry(registry, i);
        const tenon_toolset *toolset = toolset_starting(registry, i);
        if (toolset) {
            tenon_buffer_printf(out, "%s# Toolset %s\n\n", i ? "\n" : "", toolset->name);
            write_escaped(out, toolset->doc ? toolset->doc : "");
            tenon_buffer_putc(out, '\n');
        }
        tenon_buffer_printf(out, "\n## `%s`\n\n", tenon_tool_key(entry->tool));
        write_escaped(out, entry->description);
        tenon_buffer_printf(out, "\n\nEffect: %s.\n", effect_of(entry->tool));
        write_list(&page, entry->tool->input, false);
        write_list(&page, entry->tool->output, true);
    }
}
