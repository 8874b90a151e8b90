/* body.h - a response's body as the text that a model reads, and one page of that text. */
#ifndef TENON_WEB_BODY_H
#define TENON_WEB_BODY_H

#include "response.h"
#include "url.h"

/* Adds a sentence to what the result has to say about itself. */
void web_note(tenon_buffer *notes, const char *format, ...) TENON_PRINTF(2, 3);

/* Valid UTF-8: Markdown for HTML unless `raw`, and empty for what is not text. */
tenon_string web_body_text(tenon_call *call, const struct web_response *response,
                           const struct web_url *url, bool raw, tenon_buffer *notes);

/* The text of a whole body that is a document, with more than `characters` if it has more.
 * Empty if it cannot be read, and then the notes say why. */
tenon_string web_document_text(tenon_call *call, tenon_string bytes, size_t characters,
                               tenon_buffer *notes);

struct web_page {
    tenon_string text;
    size_t end; /* the index of the character after it */
    bool last;
};

/* At most `length` characters from the one at `start`, and no more than take `room` bytes in JSON,
 * though always one. Past the end of `text` the page is empty, and its end is that of the text. */
struct web_page web_page_of(tenon_string text, size_t start, size_t length, size_t room);

#endif
