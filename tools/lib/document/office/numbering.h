/* numbering.h - what makes a paragraph of Word a heading or an item of a list. */
#ifndef TENON_LIB_NUMBERING_H
#define TENON_LIB_NUMBERING_H

#include "package.h"

struct numbering {
    struct package *package;
    json_t *styles, *lists, *definitions;
    json_t *counts, *begun; /* by definition, an array for its levels; the lists that were met */
};

struct paragraph_role {
    int heading; /* from 1, or 0 */
    int level;   /* in its list, from 0 */
    bool is_item, is_bullet;
};

void document_numbering_open(struct numbering *numbering, const struct part *document);
void document_numbering_close(struct numbering *numbering);

/* Counts the paragraph that has these properties, and appends the number that Word shows for it. */
struct paragraph_role document_numbering_count(struct numbering *numbering,
                                               const xml_node *properties, tenon_buffer *label);

#endif
