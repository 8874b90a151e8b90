#include "drawing.h"

#include "markup.h"

enum { LEVELS = 9, MAX_POINTS = 16384 };

static void put_runs(tenon_buffer *out, const struct part *part, const xml_node *parent) {
    XML_EACH(node, parent) {
        size_t start = out->size;
        if (xml_is(node, "t") || xml_is(node, "v"))
            tenon_buffer_puts(out, node->text);
        else if (xml_is(node, "br"))
            tenon_buffer_putc(out, '\n');
        else if (!xml_is(node, "Fallback"))
            put_runs(out, part, node);
        const xml_node *link = xml_child(xml_child(node, "rPr"), "hlinkClick");
        const xml_node *target = document_reference(part, link, "id");
        if (document_relationship_is(target, "hyperlink"))
            document_make_link(out, start, xml_attribute(target, "Target"));
    }
}

void document_put_text_body(tenon_buffer *out, const struct part *part, const xml_node *body,
                            bool is_list) {
    int counts[LEVELS] = {0};
    tenon_buffer line = {0};
    XML_EACH(paragraph, body) {
        line.size = 0;
        if (xml_is(paragraph, "p"))
            put_runs(&line, part, paragraph);
        if (!line.size)
            continue;
        const xml_node *properties = xml_child(paragraph, "pPr");
        const xml_node *numbering = xml_child(properties, "buAutoNum");
        int level = xml_integer(xml_attribute(properties, "lvl"), 0, LEVELS - 1, 0);
        counts[level] = numbering ? counts[level] + 1 : 0;
        for (int deeper = level + 1; deeper < LEVELS; deeper++)
            counts[deeper] = 0;
        int first = xml_integer(xml_attribute(numbering, "startAt"), 1, INT16_MAX, 1);
        if (numbering)
            tenon_buffer_printf(out, "%*s%d. ", 4 * level, "", first + counts[level] - 1);
        else if (xml_child(properties, "buChar") || (is_list && !xml_child(properties, "buNone")))
            tenon_buffer_printf(out, "%*s- ", 4 * level, "");
        document_put_joined(out, tenon_buffer_string(&line), "\n");
        tenon_buffer_putc(out, '\n');
    }
    document_free_helper(out, &line);
}

static void put_table(tenon_buffer *out, const struct part *part, const xml_node *table) {
    tenon_buffer text = {0};
    size_t rows = 0;
    XML_EACH(row, table) {
        size_t cells = 0;
        XML_EACH(cell, row) {
            if (!xml_is(cell, "tc"))
                continue;
            text.size = 0;
            document_put_text_body(&text, part, xml_child(cell, "txBody"), false);
            document_put_cell(out, tenon_buffer_string(&text));
            cells++;
        }
        if (cells)
            document_end_row(out, cells, cells);
        if (cells && !rows++)
            document_put_rule(out, cells);
    }
    document_free_helper(out, &text);
}

/* A row of a chart's table, with each point in its own column. Returns its width. */
static size_t put_points(tenon_buffer *out, const char *name, const xml_node *source) {
    document_put_cell(out, tenon_string_of(name));
    int count = 0;
    for (const xml_node *point = xml_find(source, "pt"); xml_is(point, "pt"); point = point->next) {
        for (int index = xml_integer(xml_attribute(point, "idx"), 0, MAX_POINTS, 0); count < index;
             count++)
            document_put_cell(out, tenon_string_of(""));
        document_put_cell(out, tenon_string_of(point->first ? point->first->text : ""));
        count++;
    }
    document_end_row(out, 0, 0);
    return (size_t)count + 1;
}

/* The values are those that the chart remembers of its workbook. */
static void put_chart(tenon_buffer *out, const struct part *part) {
    const xml_node *chart = xml_child(part->root, "chart");
    tenon_buffer_puts(out, xml_child(chart, "title") ? "Chart: " : "Chart:");
    put_runs(out, part, xml_child(chart, "title"));
    document_begin_block(out);
    bool has_header = false;
    XML_EACH(plot, xml_child(chart, "plotArea"))
        XML_EACH(series, plot) {
            if (!xml_is(series, "ser"))
                continue;
            const xml_node *across = xml_child(series, "xVal"), *up = xml_child(series, "yVal");
            if (across || !has_header) {
                document_begin_block(out);
                document_put_rule(out,
                                  put_points(out, "", across ? across : xml_child(series, "cat")));
            }
            has_header = true;
            const xml_node *name = xml_find(xml_child(series, "tx"), "v");
            put_points(out, name ? name->text : "", up ? up : xml_child(series, "val"));
        }
}

void document_put_graphic(tenon_buffer *out, const struct part *part, const xml_node *data) {
    XML_EACH(graphic, data) {
        if (xml_is(graphic, "tbl")) {
            document_begin_block(out);
            put_table(out, part, graphic);
        } else if (xml_is(graphic, "chart")) {
            document_begin_block(out);
            struct part chart = document_follow(part, document_reference(part, graphic, "id"));
            put_chart(out, &chart);
        } else if (xml_is(graphic, "relIds")) {
            document_begin_block(out);
            struct part diagram = document_follow(part, document_reference(part, graphic, "dm"));
            XML_EACH(point, xml_child(diagram.root, "ptLst"))
                document_put_text_body(out, &diagram, xml_child(point, "t"), true);
        }
    }
}
