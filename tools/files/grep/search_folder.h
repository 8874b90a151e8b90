/* search_folder.h - searching the contents of the files below a folder. */
#ifndef FILES_SEARCH_FOLDER_H
#define FILES_SEARCH_FOLDER_H

#include "search_file.h"
#include "selection.h"

struct search_options {
    const struct pattern *pattern;
    struct report_options report;
    struct selection selection;
    const char *encoding; /* a label that charset_of_file knows, or NULL */
    bool skip_ignored;
    struct text_cache *cache;
    double converts_until; /* by tenon_clock */
};

struct findings {
    tenon_buffer *text;
    struct omissions *omissions;
    bool picked_any; /* file, by the selection */
};

/* Appends the report of each file below `top`, or of `top` if that is a file. */
tenon_result files_search_contents(struct target *top, const struct search_options *options,
                                   struct findings *findings);

#endif
