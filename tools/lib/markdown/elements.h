/* elements.h - writes each HTML element as its Markdown. */
#ifndef TENON_MARKDOWN_ELEMENTS_H
#define TENON_MARKDOWN_ELEMENTS_H

#include "html.h"
#include "markdown.h"
#include "preamble.h"

struct page {
    tenon_call *call;
    struct markdown_links links;
    struct prose prose;
    struct preamble preamble;
    tenon_buffer *scratch;
    size_t link_bytes, base_size;
    struct list *list; /* the innermost */
};

/* Both write what is in `node`, even where the node itself would be dropped. */
void markdown_page_write_title(struct page *page, const GumboNode *node);
void markdown_page_write_part(struct page *page, const GumboNode *node);

static inline bool page_is_too_large(const struct page *page) {
    return page->prose.out->size > PROSE_MAX_SIZE || page->link_bytes > PROSE_MAX_SIZE;
}

#endif
