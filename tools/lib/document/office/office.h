/* office.h - Word, Excel and PowerPoint files as Markdown. */
#ifndef TENON_LIB_OFFICE_H
#define TENON_LIB_OFFICE_H

#include "package.h"

/* Writes the text of any of the three, as the function of a child does. It takes no argument. */
bool office_convert(const char *argument, tenon_file input, tenon_file output, tenon_error *error);

void word_put_document(tenon_buffer *out, const struct part *document);
void slides_put_presentation(tenon_buffer *out, const struct part *presentation);

#endif
