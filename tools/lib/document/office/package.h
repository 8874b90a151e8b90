/* package.h - an Office file: parts of XML, which name each other through relationships. */
#ifndef TENON_LIB_PACKAGE_H
#define TENON_LIB_PACKAGE_H

#include "xml/xml.h"

/* All that is loaded lasts until the package is closed. */
struct package {
    struct unzip zip;
    struct xml_arena arena;
    json_t *indexes;
};

/* All NULL for a part that is not there. */
struct part {
    struct package *package;
    const char *name;
    const xml_node *root, *relationships;
    json_t *relationships_by_id;
};

/* Loads the main part. Close the package whether or not this succeeds. */
bool document_package_open(struct package *package, tenon_file file, struct part *main_part);

/* Returns whether nothing has failed. */
bool document_package_close(struct package *package, tenon_error *error);

/* The children of `parent` that are named `element`, by one of their attributes. */
json_t *document_index(struct package *package, const xml_node *parent, const char *element,
                       const char *attribute);
const xml_node *document_look_up(const json_t *index, const char *key);

/* Whether the last word of a relationship's type is `type`, and the first for which it is. */
bool document_relationship_is(const xml_node *relationship, const char *type);
const xml_node *document_relationship(const struct part *part, const char *type);

/* The relationship that an attribute such as r:id names. */
const xml_node *document_reference(const struct part *part, const xml_node *node,
                                   const char *attribute);

/* The name of the part that a relationship leads to; NULL for no relationship. */
const char *document_target(const struct part *from, const xml_node *relationship);

/* Loads that part, if the package has it. */
struct part document_follow(const struct part *from, const xml_node *relationship);

#endif
