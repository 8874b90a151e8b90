/* slides.c - a presentation: each slide's title, its other shapes from back to front, its notes. */
#include "office.h"

#include "drawing.h"
#include "markup.h"

/* The kind of placeholder that a shape fills, or an empty text. */
static const char *role_of(const xml_node *shape) {
    const xml_node *placeholder = xml_child(xml_child(xml_child(shape, "nvSpPr"), "nvPr"), "ph");
    const char *type = xml_attribute(placeholder, "type");
    return placeholder && !*type ? "obj" : type;
}

static bool is_title(const xml_node *shape) {
    return !strcmp(role_of(shape), "title") || !strcmp(role_of(shape), "ctrTitle");
}

static bool is_bare_number(const xml_node *shape) {
    return !strcmp(role_of(shape), "sldNum") && !xml_find(shape, "r");
}

static void put_shapes(tenon_buffer *out, const struct part *slide, const xml_node *group) {
    XML_EACH(shape, group) {
        const char *role = role_of(shape);
        if (xml_is(shape, "grpSp")) {
            put_shapes(out, slide, shape);
        } else if (xml_is(shape, "AlternateContent")) {
            put_shapes(out, slide, shape->first);
        } else if (xml_is(shape, "graphicFrame")) {
            document_put_graphic(out, slide, xml_find(shape, "graphicData"));
        } else if (xml_is(shape, "pic")) {
            document_begin_block(out);
            document_put_picture(out, xml_attribute(xml_find(shape, "cNvPr"), "descr"));
        } else if (!(xml_is(group, "spTree") && is_title(shape)) && !is_bare_number(shape)) {
            document_begin_block(out);
            document_put_text_body(out, slide, xml_child(shape, "txBody"), !strcmp(role, "obj"));
        }
    }
}

static void put_section(tenon_buffer *out, const char *lead, tenon_buffer *text,
                        const char *between) {
    if (text->size) {
        document_begin_block(out);
        tenon_buffer_puts(out, lead);
        document_put_joined(out, tenon_buffer_string(text), between);
    }
    text->size = 0;
}

static void put_slide(tenon_buffer *out, const struct part *slide) {
    tenon_buffer text = {0};
    const xml_node *shapes = xml_find(slide->root, "spTree");
    XML_EACH(shape, shapes)
        if (is_title(shape))
            document_put_text_body(&text, slide, xml_child(shape, "txBody"), false);
    put_section(out, "### ", &text, " ");
    put_shapes(out, slide, shapes);

    struct part notes = document_follow(slide, document_relationship(slide, "notesSlide"));
    XML_EACH(shape, xml_find(notes.root, "spTree"))
        if (!*role_of(shape) || !strcmp(role_of(shape), "body"))
            document_put_text_body(&text, &notes, xml_child(shape, "txBody"), false);
    put_section(out, "Notes: ", &text, "\n");

    struct part comments = document_follow(slide, document_relationship(slide, "comments"));
    XML_EACH(comment, comments.root) {
        const xml_node *plain = xml_child(comment, "text");
        tenon_buffer_puts(&text, plain ? plain->text : "");
        document_put_text_body(&text, &comments, xml_child(comment, "txBody"), false);
        XML_EACH(reply, xml_child(comment, "replyLst"))
            document_put_text_body(&text, &comments, xml_child(reply, "txBody"), false);
        put_section(out, "Comment: ", &text, "\n");
    }
    document_free_helper(out, &text);
}

void document_put_slides(tenon_buffer *out, const struct part *presentation) {
    size_t number = 0;
    XML_EACH(listed, xml_child(presentation->root, "sldIdLst")) {
        struct part slide =
            document_follow(presentation, document_reference(presentation, listed, "id"));
        if (!slide.root) {
            unzip_damaged(&presentation->package->zip, "a slide is missing");
            return;
        }
        const char *show = xml_attribute(slide.root, "show");
        document_begin_block(out);
        tenon_buffer_printf(out, "## Slide %zu%s", ++number,
                            *show && !xml_is_true(show) ? " (hidden)" : "");
        put_slide(out, &slide);
    }
}
