/* page.h - from a page as `pdftotext -layout` draws it to text in reading order. */
#ifndef TENON_LIB_PAGE_H
#define TENON_LIB_PAGE_H

#include <tenon/tenon.h>

/* Appends whole lines of UTF-8, and returns whether there were any. It may change `drawn`. */
bool document_put_page(tenon_buffer *out, tenon_buffer *drawn);

#endif
