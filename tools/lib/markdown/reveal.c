/* A page that React streams first sends placeholders, each a template with a stand-in such as
 * "Loading" after it. The real parts follow as hidden segments, and a script puts each in its
 * place: $RC("B:0","S:0") or $RR(...) for a boundary, and $RS("S:1","P:1") for a plain gap. */
#include "reveal.h"

#include <stdio.h>

struct stream {
    tenon_call *call;
    json_t *segments; /* by id, the address of each */
    json_t *places;   /* by a placeholder's id, that of its segment */
};

static void note_places(struct stream *stream, const char *script) {
    while ((script = strstr(script, "$R"))) {
        char kind, first[64], second[64];
        /* sscanf would measure the whole rest of the script each time. */
        char head[sizeof first + sizeof second + 16] = "";
        strncpy(head, script, sizeof head - 1);
        if (sscanf(head, "$R%c(\"%63[^\"]\" , \"%63[^\"]", &kind, first, second) == 3)
            json_object_set_new(stream->places, kind == 'S' ? second : first,
                                json_string(kind == 'S' ? first : second));
        script += strlen("$R");
    }
}

static void survey(struct stream *stream, const GumboNode *node) {
    if (markdown_html_is_segment(node))
        json_object_set_new(stream->segments, markdown_html_attribute(node, "id"),
                            json_integer((intptr_t)node));
    const GumboNode *child;
    HTML_EACH_CHILD(child, node) {
        if (html_tag(node) == GUMBO_TAG_SCRIPT && markdown_html_text(child))
            note_places(stream, markdown_html_text(child));
        survey(stream, child);
    }
}

/* The segment that belongs where `node` is, or NULL. Each is given once. */
static GumboNode *take_segment(struct stream *stream, const GumboNode *node) {
    const char *id = node->type == GUMBO_NODE_TEMPLATE ? markdown_html_attribute(node, "id") : NULL;
    const char *name = id ? json_string_value(json_object_get(stream->places, id)) : NULL;
    if (!name)
        return NULL;
    intptr_t address = (intptr_t)json_integer_value(json_object_get(stream->segments, name));
    json_object_del(stream->segments, name);
    return (GumboNode *)address; // NOLINT(performance-no-int-to-ptr): jansson is the hash table
}

/* Comments bracket a boundary: $, $? or $! opens one, and /$ closes it. */
static int bracket_of(const GumboNode *node) {
    const char *text = node->type == GUMBO_NODE_COMMENT ? node->v.text.text : "";
    return text[0] == '$' ? 1 : strcmp(text, "/$") == 0 ? -1 : 0;
}

static bool fill(struct stream *stream, GumboNode *node, int depth);

/* Appends `nodes` to `filled`, with a segment's children for each placeholder and its stand-in. */
static bool fill_list(struct stream *stream, GumboVector nodes, tenon_buffer *filled, int depth) {
    for (unsigned i = 0; i < nodes.length; i++) {
        GumboNode *node = nodes.data[i], *segment = take_segment(stream, node);
        if (!segment) {
            tenon_buffer_append(filled, &nodes.data[i], sizeof *nodes.data);
            if (!markdown_html_is_segment(node) && !fill(stream, node, depth + 1))
                return false;
            continue;
        }
        GumboVector children = segment->v.element.children;
        segment->v.element.children.length = 0;
        if (depth >= HTML_MAX_DEPTH || !fill_list(stream, children, filled, depth + 1))
            return false;
        for (int open = i && bracket_of(nodes.data[i - 1]) > 0; open && i + 1 < nodes.length;)
            open += bracket_of(nodes.data[++i]);
    }
    return true;
}

static bool fill(struct stream *stream, GumboNode *node, int depth) {
    if (!html_child(node, 0))
        return true;
    tenon_buffer filled = {0};
    bool ok = depth < HTML_MAX_DEPTH &&
              fill_list(stream, node->v.element.children, &filled, depth) && !filled.failed;
    void **children = ok ? tenon_alloc(stream->call, filled.size + 1, 1) : NULL;
    if (children) {
        unsigned count = (unsigned)(filled.size / sizeof *children);
        memcpy(children, tenon_buffer_string(&filled).data, filled.size);
        node->v.element.children = (GumboVector){children, count, count};
        for (unsigned i = 0; i < count; i++) {
            ((GumboNode *)children[i])->parent = node;
            ((GumboNode *)children[i])->index_within_parent = i;
        }
    }
    tenon_buffer_free(&filled);
    return children != NULL;
}

struct largest {
    const GumboNode *node;
    size_t size;
};

static void find_largest_hidden(const GumboNode *node, struct largest *largest) {
    const GumboNode *child;
    HTML_EACH_CHILD(child, node) {
        if (!markdown_html_is_dropped(child)) {
            find_largest_hidden(child, largest);
        } else if (markdown_html_is_block(child) && markdown_html_is_hidden(child) &&
                   !markdown_html_attribute_has(child, "role", "dialog alertdialog")) {
            size_t size = markdown_html_prose_size(child, SIZE_MAX);
            if (size > largest->size)
                *largest = (struct largest){child, size};
        }
    }
}

/* A page with next to nothing to read, and much more in one hidden element, is waiting for a script
 * to show that. */
static void show_hidden_body(const GumboNode *root) {
    size_t shown = markdown_html_prose_size(root, HTML_LITTLE_PROSE);
    struct largest largest = {0};
    if (shown < HTML_LITTLE_PROSE)
        find_largest_hidden(root, &largest);
    if (largest.node && largest.size >= HTML_LITTLE_PROSE + 2 * shown)
        ((GumboNode *)largest.node)->v.element.attributes.length = 0;
}

bool markdown_html_reveal(tenon_call *call, GumboNode *root) {
    if (markdown_html_find(root, markdown_html_is_segment, NULL)) {
        struct stream stream = {call, tenon_json_take(call, json_object()),
                                tenon_json_take(call, json_object())};
        survey(&stream, root);
        if (!fill(&stream, root, 0))
            return false;
    }
    show_hidden_body(root);
    return true;
}
