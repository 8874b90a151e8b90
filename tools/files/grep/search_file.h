/* search_file.h - searching one open file, a chunk at a time. */
#ifndef FILES_SEARCH_FILE_H
#define FILES_SEARCH_FILE_H

#include "matcher.h"
#include "read/text_cache.h"
#include "report.h"

/* What one thread keeps from file to file. */
struct scanner {
    struct matcher matcher;
    tenon_buffer window;
    const char *encoding; /* a label that charset_of_file knows, or NULL */
    bool insists;         /* on that encoding, even for a file that is UTF-8, marked or binary */
    bool misread;         /* the last file's encoding may have hidden a match */
    bool met_accent;      /* or its combining accents may have */
    bool met_key;         /* the last file starts as a private key does */

    struct text_cache *cache;
    double converts_until; /* by tenon_clock; after that, only the cache has documents */
    int unread;            /* why the last file, a document, was not searched; see document_read */
    tenon_error cause;     /* the same in words */
    bool met_scan;         /* the last file was a PDF with no text */
};

/* Returns 0; EILSEQ for a binary file; EFBIG where more of it would have to be held than may be;
 * what files_match returns; or the errno of a read. */
int files_search_file(struct scanner *scanner, tenon_file file, int64_t size,
                      struct report *report);

#endif
