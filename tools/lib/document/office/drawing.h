/* drawing.h - DrawingML, in which slides are written, and the charts and diagrams of Word too. */
#ifndef TENON_LIB_DRAWING_H
#define TENON_LIB_DRAWING_H

#include "package.h"

/* Appends the paragraphs of a text body, one to a line. With `is_list` they have bullets unless
 * they say otherwise. */
void document_put_text_body(tenon_buffer *out, const struct part *part, const xml_node *body,
                            bool is_list);

/* Appends the table, chart or diagram in a graphicData element as a block. */
void document_put_graphic(tenon_buffer *out, const struct part *part, const xml_node *data);

#endif
