/* table.h - HTML tables as Markdown's, with each cell under its own heading. */
#ifndef TENON_MARKDOWN_TABLE_H
#define TENON_MARKDOWN_TABLE_H

#include "html.h"
#include "prose.h"

/* Writes the table, calling `write_content` for its caption and each cell. Returns false, having
 * written nothing, for a table that only lays out a page or that Markdown cannot hold. */
bool markdown_html_table_write(struct prose *prose, const GumboNode *table,
                               void (*write_content)(void *context, const GumboNode *node),
                               void *context);

#endif
