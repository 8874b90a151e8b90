/* office.h - Word, Excel and PowerPoint files as Markdown. */
#ifndef TENON_LIB_OFFICE_H
#define TENON_LIB_OFFICE_H

#include "package.h"

/* Writes the text of any of the three, as the function of a child does. It takes no argument. */
bool document_convert_office(const char *argument, tenon_file input, tenon_file output,
                             tenon_error *error);

void document_put_word(tenon_buffer *out, const struct part *document);
void document_put_slides(tenon_buffer *out, const struct part *presentation);

#endif
