/* search_folder.h - searching the contents of the files below a folder. */
#ifndef FILES_SEARCH_FOLDER_H
#define FILES_SEARCH_FOLDER_H

#include "answer.h"
#include "search_file.h"

struct search_options {
    const struct pattern *pattern;
    struct report_options report;
    const tenon_glob *glob; /* NULL for every file */
    bool glob_by_name;
};

/* Appends the report of each file below `top`, or of `top` if that is a file. */
tenon_result files_search_contents(struct target *top, const struct search_options *options,
                                   tenon_buffer *text);

#endif
