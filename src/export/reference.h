/* reference.h - tools described for people: as text for a terminal, and as Markdown. */
#ifndef TENON_EXPORT_REFERENCE_H
#define TENON_EXPORT_REFERENCE_H

#include "tool/registry.h"

/* Only a single tool's text also has the fields of its result. */
void tenon_write_text_reference(tenon_buffer *out, const tenon_registry *registry);
void tenon_write_markdown_reference(tenon_buffer *out, const tenon_registry *registry);

/* Appends `text` and a line feed, folded at spaces into lines that start at `indent`. The first
 * goes on from `column`, where the present line ends. */
void tenon_write_folded(tenon_buffer *out, size_t column, size_t indent, const char *text);

#endif
