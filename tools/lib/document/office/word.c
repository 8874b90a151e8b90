/* word.c - a Word document, with its tracked changes as if they were accepted. */
#include "office.h"

#include "drawing.h"
#include "markup.h"
#include "numbering.h"

enum { MAX_HEADING = 6, MAX_SPAN = 64 };

static const struct note_kind {
    const char *reference, *part, *element, *prefix;
} note_kinds[] = {
    {"footnoteReference", "footnotes", "footnote", ""},
    {"endnoteReference", "endnotes", "endnote", "endnote"},
    {"commentReference", "comments", "comment", "comment"},
};

struct word {
    struct numbering numbering;
    struct notes {
        struct part part;
        json_t *unmet;    /* by id */
        tenon_buffer met; /* a pointer to each, in the order of the text */
    } notes[TENON_COUNT(note_kinds)];
};

/* A run of paragraphs and tables: the body, a cell, a text box or a note. */
struct story {
    struct word *word;
    const struct part *part;
    tenon_buffer *out;
    tenon_buffer line, floating; /* the present paragraph, and the blocks that are anchored in it */
    tenon_buffer label, field;   /* its number, and the code of the field that is open */
    size_t field_start;
    bool is_struck, is_in_list;
};

static void put_story(struct word *word, const struct part *part, const xml_node *parent,
                      tenon_buffer *out);

static bool is_removed(const xml_node *node) {
    return xml_is(node, "del") || xml_is(node, "moveFrom");
}

static bool is_on(const xml_node *setting) {
    const char *value = xml_attribute(setting, "val");
    return setting && (!*value || xml_is_true(value));
}

static void set_struck(struct story *story, bool is_struck) {
    if (story->is_struck != is_struck)
        tenon_buffer_puts(&story->line, "~~");
    story->is_struck = is_struck;
}

static bool put_note_mark(struct story *story, const xml_node *node) {
    for (size_t i = 0; i < TENON_COUNT(note_kinds); i++) {
        if (!xml_is(node, note_kinds[i].reference))
            continue;
        struct notes *notes = &story->word->notes[i];
        const char *id = xml_attribute(node, "id");
        const void *note = document_look_up(notes->unmet, id);
        if (note) {
            json_object_del(notes->unmet, id);
            tenon_buffer_append(&notes->met, (const void *)&note, sizeof note);
            tenon_buffer_printf(&story->line, "[^%s%zu]", note_kinds[i].prefix,
                                notes->met.size / sizeof note);
        }
        return true;
    }
    return false;
}

/* A field shows its stored result, which is a link if its code is HYPERLINK "address". */
static void end_field(struct story *story) {
    const char *at = tenon_buffer_string(&story->field).data;
    at += strspn(at, " ");
    if (!strncmp(at, "HYPERLINK ", strlen("HYPERLINK "))) {
        at += strlen("HYPERLINK ");
        at += strspn(at, " ");
        size_t size = *at == '"' ? strcspn(++at, "\"") : strcspn(at, " \\");
        story->field.data[(size_t)(at - story->field.data) + size] = '\0';
        document_make_link(&story->line, story->field_start, at);
    }
    story->field.size = 0;
}

static void pass_field_mark(struct story *story, const char *type) {
    if (!strcmp(type, "separate"))
        story->field_start = story->line.size;
    else if (!strcmp(type, "end"))
        end_field(story);
}

static void put_inline(struct story *story, const xml_node *node);

static void put_children(struct story *story, const xml_node *parent) {
    XML_EACH(node, parent)
        put_inline(story, node);
}

/* An equation is written on one line, so its parts need marks. */
static bool put_math(struct story *story, const xml_node *node) {
    static const char *const marks[][3] = {
        {"num", "(", ")"},  {"den", "/(", ")"}, {"sup", "^(", ")"}, {"sub", "_(", ")"},
        {"rad", "√(", ")"}, {"deg", "", ";"},   {"fName", "", " "}, {"d", "(", ")"},
    };
    for (size_t i = 0; node->first && i < TENON_COUNT(marks); i++)
        if (xml_is(node, marks[i][0]) && xml_find(node, "t")) {
            tenon_buffer_puts(&story->line, marks[i][1]);
            put_children(story, node);
            tenon_buffer_puts(&story->line, marks[i][2]);
            return true;
        }
    if (!xml_is(node, "naryPr"))
        return false;
    tenon_buffer_puts(&story->line, xml_child(node, "chr") ? xml_value(node, "chr") : "∫");
    return true;
}

static void put_run(struct story *story, const xml_node *run) {
    const xml_node *properties = xml_child(run, "rPr");
    if (xml_child(run, "t"))
        set_struck(story, is_on(xml_child(properties, "strike")) ||
                              is_on(xml_child(properties, "dstrike")));
    put_children(story, run);
}

static void put_inline(struct story *story, const xml_node *node) {
    tenon_buffer *line = &story->line;
    size_t start = line->size;
    if (xml_is(node, "t")) {
        tenon_buffer_puts(line, node->text);
    } else if (xml_is(node, "r")) {
        put_run(story, node);
    } else if (xml_is(node, "rPr") || xml_is(node, "pPr") || xml_is(node, "rt") ||
               is_removed(node)) {
        return;
    } else if (xml_is(node, "tab") || xml_is(node, "ptab")) {
        tenon_buffer_putc(line, '\t');
    } else if (xml_is(node, "br") || xml_is(node, "cr")) {
        tenon_buffer_putc(line, '\n');
    } else if (xml_is(node, "noBreakHyphen")) {
        tenon_buffer_putc(line, '-');
    } else if (xml_is(node, "hyperlink")) {
        put_children(story, node);
        document_make_link(line, start,
                           xml_attribute(document_reference(story->part, node, "id"), "Target"));
    } else if (xml_is(node, "instrText")) {
        tenon_buffer_puts(&story->field, node->text);
    } else if (xml_is(node, "fldChar")) {
        pass_field_mark(story, xml_attribute(node, "fldCharType"));
    } else if (xml_is(node, "fldSimple")) {
        put_children(story, node);
        tenon_buffer_puts(&story->field, xml_attribute(node, "instr"));
        story->field_start = start;
        end_field(story);
    } else if (xml_is(node, "AlternateContent")) {
        put_children(story, node->first);
    } else if (xml_is(node, "txbxContent")) {
        put_story(story->word, story->part, node, &story->floating);
    } else if (xml_is(node, "docPr")) {
        document_put_picture(line, xml_attribute(node, "descr"));
    } else if (!put_note_mark(story, node) && !put_math(story, node)) {
        if (xml_is(node, "graphicData"))
            document_put_graphic(&story->floating, story->part, node);
        put_children(story, node);
    }
}

static void put_line(struct story *story, struct paragraph_role role) {
    tenon_buffer *out = story->out;
    bool is_item = role.is_item && !role.heading;
    if (is_item && story->is_in_list)
        tenon_buffer_putc(out, '\n');
    else
        document_begin_block(out);
    story->is_in_list = is_item;

    if (role.heading)
        tenon_buffer_printf(out, "%.*s ", role.heading < MAX_HEADING ? role.heading : MAX_HEADING,
                            "######");
    else if (is_item)
        tenon_buffer_printf(out, "%*s%s", 4 * role.level, "", role.is_bullet ? "- " : "");
    if (story->label.size)
        tenon_buffer_printf(out, "%s ", tenon_buffer_string(&story->label).data);
    document_put_joined(out, tenon_buffer_string(&story->line), role.heading ? " " : "\n");
}

static void end_paragraph(struct story *story, const xml_node *properties) {
    set_struck(story, false);
    story->label.size = 0;
    struct paragraph_role role =
        document_numbering_count(&story->word->numbering, properties, &story->label);
    tenon_string line = tenon_buffer_string(&story->line);
    if (strspn(line.data, " \t\r\n") < line.size)
        put_line(story, role);
    if (story->floating.size) {
        document_begin_block(story->out);
        tenon_buffer_append(story->out, story->floating.data, story->floating.size);
        story->is_in_list = false;
    }
    story->line.size = story->floating.size = 0;
    story->field_start = SIZE_MAX;
}

/* A paragraph whose mark was deleted runs on into the next. */
static void put_paragraph(struct story *story, const xml_node *paragraph) {
    put_children(story, paragraph);
    const xml_node *properties = xml_child(paragraph, "pPr");
    XML_EACH(change, xml_child(properties, "rPr"))
        if (is_removed(change))
            return;
    end_paragraph(story, properties);
}

static size_t put_empty_cells(tenon_buffer *out, int count) {
    for (int i = 0; i < count; i++)
        document_put_cell(out, tenon_string_of(""));
    return (size_t)count;
}

/* Cells and rows may lie within content controls. Returns how many columns were filled. */
static size_t put_cells(struct story *story, const xml_node *parent) {
    size_t count = 0;
    XML_EACH(cell, parent) {
        if (!xml_is(cell, "tc")) {
            count += put_cells(story, cell);
            continue;
        }
        tenon_buffer text = {0};
        put_story(story->word, story->part, cell, &text);
        document_put_cell(story->out, tenon_buffer_string(&text));
        document_free_helper(story->out, &text);
        int span = xml_integer(xml_value(xml_child(cell, "tcPr"), "gridSpan"), 1, MAX_SPAN, 1);
        count += 1 + put_empty_cells(story->out, span - 1);
    }
    return count;
}

static void put_rows(struct story *story, const xml_node *parent, size_t width, size_t *rows) {
    XML_EACH(row, parent) {
        const xml_node *properties = xml_child(row, "trPr");
        if (!xml_is(row, "tr")) {
            put_rows(story, row, width, rows);
        } else if (!xml_child(properties, "del")) {
            int skipped = xml_integer(xml_value(properties, "gridBefore"), 0, MAX_SPAN, 0);
            size_t cells = put_empty_cells(story->out, skipped);
            cells += put_cells(story, row);
            document_end_row(story->out, cells, width);
            if (!(*rows)++)
                document_put_rule(story->out, cells > width ? cells : width);
        }
    }
}

static void put_table(struct story *story, const xml_node *table) {
    size_t width = 0, rows = 0;
    XML_EACH(column, xml_child(table, "tblGrid"))
        width += xml_is(column, "gridCol") && width < MAX_SPAN;
    end_paragraph(story, NULL);
    document_begin_block(story->out);
    story->is_in_list = false;
    put_rows(story, table, width, &rows);
}

static void put_blocks(struct story *story, const xml_node *parent) {
    XML_EACH(node, parent) {
        if (xml_is(node, "p")) {
            put_paragraph(story, node);
        } else if (xml_is(node, "tbl")) {
            put_table(story, node);
        } else if (xml_is(node, "altChunk")) {
            document_begin_block(story->out);
            tenon_buffer_puts(story->out, "[An embedded file is not shown. Saving the document in "
                                          "Word merges it in.]");
        } else if (!is_removed(node)) {
            put_blocks(story, xml_is(node, "AlternateContent") ? node->first : node);
        }
    }
}

static void put_story(struct word *word, const struct part *part, const xml_node *parent,
                      tenon_buffer *out) {
    struct story story = {word, part, out, .field_start = SIZE_MAX};
    put_blocks(&story, parent);
    if (story.line.size || story.floating.size)
        end_paragraph(&story, NULL);
    tenon_buffer *helpers[] = {&story.line, &story.floating, &story.label, &story.field};
    for (size_t i = 0; i < TENON_COUNT(helpers); i++)
        document_free_helper(out, helpers[i]);
}

/* Sections often repeat a header, which is given once. */
static void put_margins(struct word *word, const struct part *document, const char *type,
                        const char *lead, tenon_buffer *out) {
    json_t *given = json_object();
    XML_EACH(relationship, document->relationships) {
        if (!document_relationship_is(relationship, type))
            continue;
        struct part part = document_follow(document, relationship);
        tenon_buffer buffer = {0};
        put_story(word, &part, part.root, &buffer);
        tenon_string text = tenon_buffer_string(&buffer);
        if (text.size && !json_object_get(given, text.data)) {
            out->failed |= json_object_set_new_nocheck(given, text.data, json_true()) != 0;
            document_begin_block(out);
            tenon_buffer_printf(out, "%s:%s%s", lead, *text.data == '|' ? "\n\n" : " ", text.data);
        }
        document_free_helper(out, &buffer);
    }
    json_decref(given);
}

static void put_notes(struct word *word, struct notes *notes, const char *prefix,
                      tenon_buffer *out) {
    for (size_t i = 0; i < notes->met.size / sizeof(void *); i++) {
        const void *note;
        memcpy((void *)&note, notes->met.data + i * sizeof note, sizeof note);
        tenon_buffer text = {0};
        put_story(word, &notes->part, note, &text);
        const char *author = xml_attribute(note, "author");
        document_begin_block(out);
        tenon_buffer_printf(out, "[^%s%zu]: %s%s", prefix, i + 1, author, *author ? ": " : "");
        document_put_joined(out, tenon_buffer_string(&text), "\n    ");
        document_free_helper(out, &text);
    }
}

void document_put_word(tenon_buffer *out, const struct part *document) {
    struct word word = {0};
    document_numbering_open(&word.numbering, document);
    for (size_t i = 0; i < TENON_COUNT(note_kinds); i++) {
        struct notes *notes = &word.notes[i];
        notes->part =
            document_follow(document, document_relationship(document, note_kinds[i].part));
        notes->unmet =
            document_index(document->package, notes->part.root, note_kinds[i].element, "id");
    }
    put_margins(&word, document, "header", "Header", out);
    put_story(&word, document, document->root, out);
    put_margins(&word, document, "footer", "Footer", out);
    for (size_t i = 0; i < TENON_COUNT(note_kinds); i++)
        put_notes(&word, &word.notes[i], note_kinds[i].prefix, out);
    for (size_t i = 0; i < TENON_COUNT(note_kinds); i++)
        document_free_helper(out, &word.notes[i].met);
    document_numbering_close(&word.numbering);
}
