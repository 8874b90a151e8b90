/* search_file.h - searching one open file, a chunk at a time. */
#ifndef FILES_SEARCH_FILE_H
#define FILES_SEARCH_FILE_H

#include "pattern.h"
#include "report.h"

/* What one thread keeps from file to file. */
struct scanner {
    struct matcher matcher;
    tenon_buffer window;
};

/* Returns 0; EILSEQ for a binary file; EFBIG where more of it would have to be held than may be;
 * what files_match returns; or the errno of a read. */
int files_search_file(struct scanner *scanner, tenon_file file, int64_t size,
                      struct report *report);

#endif
