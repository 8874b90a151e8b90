/* search_file.h - searching one open file, a chunk at a time. */
#ifndef FILES_SEARCH_FILE_H
#define FILES_SEARCH_FILE_H

#include "matcher.h"
#include "report.h"

/* What one thread keeps from file to file. */
struct scanner {
    struct matcher matcher;
    tenon_buffer window;
    const char *encoding; /* a label that charset_of_file knows, or NULL */
    bool insists;         /* on that encoding, even for a file that is UTF-8, marked or binary */
    bool misread;         /* the last file's encoding may have hidden a match */
    bool met_key;         /* the last file starts as a private key does */
};

/* Returns 0; EILSEQ for a binary file; EFBIG where more of it would have to be held than may be;
 * what files_match returns; or the errno of a read. */
int files_search_file(struct scanner *scanner, tenon_file file, int64_t size,
                      struct report *report);

#endif
