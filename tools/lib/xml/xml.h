/* xml.h - an XML part of a zip file, as a stream of events or as a tree.
 *
 * Names are compared without their prefixes, which is how one reader serves both the transitional
 * and the strict namespaces of Office Open XML. A part with a DOCTYPE is refused.
 */
#ifndef TENON_LIB_XML_H
#define TENON_LIB_XML_H

#include "unzip/unzip.h"

#include <expat.h>

struct xml_stream {
    struct unzip_reader reader;
    XML_Parser parser;
    bool has_ended;
};

/* The handlers get the stream, so make it the first member of what they need. Close it whether or
 * not it opens. */
bool xml_open(struct xml_stream *stream, struct unzip *zip, const char *part,
              XML_StartElementHandler start, XML_EndElementHandler end,
              XML_CharacterDataHandler text);
void xml_close(struct xml_stream *stream);

/* Parses one more piece. False if there was none, or the zip has failed. */
bool xml_feed(struct xml_stream *stream);

static inline const char *xml_local_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

typedef struct xml_node {
    const char *name;        /* with no prefix */
    const char *text;        /* empty for an element that has children */
    const char **attributes; /* names with their prefixes and values, by turns; NULL last */
    struct xml_node *first, *next;
} xml_node;

/* What trees are made of. Starts as {0}. */
struct xml_arena {
    struct xml_block *blocks;
    char *room;
    size_t room_size;
};

void *xml_allocate(struct xml_arena *arena, size_t size);
void xml_arena_free(struct xml_arena *arena);

/* The root element, or NULL once the zip has failed. */
const xml_node *xml_load(struct xml_arena *arena, struct unzip *zip, const char *part);

/* The rest take a NULL node for one that has nothing. */

#define XML_EACH(child, node)                                                                      \
    for (const xml_node *child = xml_first(node); child; child = child->next)

static inline const xml_node *xml_first(const xml_node *node) {
    return node ? node->first : NULL;
}

static inline bool xml_is(const xml_node *node, const char *name) {
    return node && *node->name == *name && !strcmp(node->name, name);
}

/* The first child of that name, and the first descendant. */
const xml_node *xml_child(const xml_node *node, const char *name);
const xml_node *xml_find(const xml_node *node, const char *name);

/* These give an empty text for what is missing. The last is the `val` attribute of a child. */
const char *xml_attribute(const xml_node *node, const char *name);
const char *xml_prefixed_attribute(const xml_node *node, const char *name);
const char *xml_value(const xml_node *node, const char *child);

/* A decimal number within the bounds, or `otherwise` for an empty text. */
int xml_integer(const char *text, int least, int most, int otherwise);

static inline bool xml_is_true(const char *text) {
    return !strcmp(text, "1") || !strcmp(text, "true") || !strcmp(text, "on");
}

#endif
