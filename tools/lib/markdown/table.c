#include "table.h"

enum { MAX_COLUMNS = 512, MAX_PLACES = 8 << 20 };

/* A table is walked twice: first without `prose`, to learn its width. */
struct grid {
    struct prose *prose;
    void (*write_content)(void *context, const GumboNode *node);
    void *context;
    size_t width, row;
    size_t taken_until[MAX_COLUMNS]; /* the first row that no cell from above reaches */
};

static bool is_cell(const GumboNode *node) {
    return (html_tag(node) == GUMBO_TAG_TD || html_tag(node) == GUMBO_TAG_TH) &&
           !markdown_html_is_hidden(node);
}

static bool is_heading_cell(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_TH;
}

static bool is_table(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_TABLE;
}

static bool needs_lines(const GumboNode *node) {
    GumboTag tag = html_tag(node);
    return markdown_html_is_heading(node) || tag == GUMBO_TAG_PRE || tag == GUMBO_TAG_BLOCKQUOTE ||
           tag == GUMBO_TAG_UL || tag == GUMBO_TAG_OL || tag == GUMBO_TAG_DL;
}

static bool has_content(const GumboNode *node) {
    const char *text =
        markdown_html_label(node) ? markdown_html_label(node) : markdown_html_text(node);
    while (text && prose_blank_size(text))
        text += prose_blank_size(text);
    return (text && *text) || markdown_html_is_formula(node);
}

static bool is_layout(const GumboNode *table) {
    return markdown_html_attribute_has(table, "role", "presentation none") ||
           markdown_html_find(table, is_table, NULL) ||
           (!markdown_html_find(table, is_heading_cell, NULL) &&
            markdown_html_find(table, needs_lines, NULL));
}

/* The last cell tells, since a corner may be a td, and any row may start with a th. */
static bool is_heading_row(const GumboNode *row) {
    const GumboNode *cell, *last = NULL;
    HTML_EACH_CHILD(cell, row)
        last = is_cell(cell) ? cell : last;
    return html_tag(row->parent) == GUMBO_TAG_THEAD || (last && is_heading_cell(last));
}

static void write_uniform_row(const struct grid *grid, const char *cell) {
    for (size_t column = 0; column < grid->width; column++) {
        markdown_prose_bar(grid->prose);
        tenon_buffer_puts(grid->prose->out, cell);
    }
    markdown_prose_end_row(grid->prose);
}

/* Markdown has no spans: a cell stands in its first place, and the others stay empty. Returns how
 * many places were written. */
static size_t place_cells(struct grid *grid, const GumboNode *row) {
    size_t column = 0, written = 0;
    const GumboNode *cell;
    HTML_EACH_CHILD(cell, row) {
        if (!is_cell(cell))
            continue;
        while (column < MAX_COLUMNS && grid->taken_until[column] > grid->row)
            column++;
        bool filled = markdown_html_find(cell, has_content, markdown_html_is_hidden) != NULL;
        if (filled && column >= grid->width)
            grid->width = column + 1;
        if (filled && grid->prose) {
            for (; written <= column; written++)
                markdown_prose_bar(grid->prose);
            grid->write_content(grid->context, cell);
        }

        long across = markdown_html_attribute_number(cell, "colspan", 1);
        long down =
            markdown_html_attribute_number(cell, "rowspan", 1); /* 0: to the end of the group */
        size_t end = column + (across ? (size_t)across : 1);
        for (; down != 1 && column < end && column < MAX_COLUMNS; column++)
            grid->taken_until[column] = down ? grid->row + (size_t)down : SIZE_MAX;
        column = end;
    }
    return written;
}

/* Markdown's tables must have a heading, so one without gets an empty one. */
static void write_row(struct grid *grid, const GumboNode *row) {
    bool heading = grid->row == 0 && is_heading_row(row);
    if (grid->row == 0 && !heading) {
        write_uniform_row(grid, "");
        write_uniform_row(grid, "---");
    }
    size_t written = place_cells(grid, row);
    if (!written && !heading)
        return;
    for (; written < grid->width; written++)
        markdown_prose_bar(grid->prose);
    markdown_prose_end_row(grid->prose);
    if (heading)
        write_uniform_row(grid, "---");
}

static void walk_groups(struct grid *grid, const GumboNode *table, bool feet) {
    const GumboNode *group, *row;
    HTML_EACH_CHILD(group, table) {
        if (!html_child(group, 0) || markdown_html_is_hidden(group) ||
            (html_tag(group) == GUMBO_TAG_TFOOT) != feet)
            continue;
        memset(grid->taken_until, 0, sizeof grid->taken_until);
        HTML_EACH_CHILD(row, group) {
            if (html_tag(row) != GUMBO_TAG_TR || markdown_html_is_hidden(row))
                continue;
            if (grid->prose)
                write_row(grid, row);
            else
                place_cells(grid, row);
            grid->row++;
        }
    }
}

/* The foot is shown last, though HTML 4 had it written before the body. */
static void walk_rows(struct grid *grid, const GumboNode *table) {
    grid->row = 0;
    walk_groups(grid, table, false);
    walk_groups(grid, table, true);
}

bool markdown_html_table_write(struct prose *prose, const GumboNode *table,
                               void (*write_content)(void *context, const GumboNode *node),
                               void *context) {
    if (prose->within != PROSE_BLOCKS || is_layout(table))
        return false;
    struct grid grid = {.write_content = write_content, .context = context};
    walk_rows(&grid, table);
    if (grid.width < 2 || grid.width > MAX_COLUMNS || grid.row > MAX_PLACES / grid.width)
        return false;

    const GumboNode *child;
    HTML_EACH_CHILD(child, table)
        if (html_tag(child) == GUMBO_TAG_CAPTION && !markdown_html_is_hidden(child))
            write_content(context, child);
    markdown_prose_gap(prose, PROSE_BLANK_LINE);
    grid.prose = prose;
    walk_rows(&grid, table);
    return true;
}
