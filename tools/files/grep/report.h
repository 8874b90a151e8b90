/* report.h - what grep_files says about one file, given its lines in order. */
#ifndef FILES_REPORT_H
#define FILES_REPORT_H

#include <tenon/tenon.h>

#define FILES_GROUP_MARK "--\n"

enum { FILES_SHOWN_BYTES = 500 }; /* of a line */

struct report_options {
    enum report_output { FILES_LINES, FILES_FILES, FILES_COUNT } output;
    size_t context; /* lines before and after a match */
    size_t cap;     /* nothing is needed past this many bytes */
};

/* Set the first three fields and zero the rest. With context, each group starts with the mark. */
struct report {
    const struct report_options *options;
    tenon_string path;
    tenon_buffer *out;

    size_t matches;
    uint64_t line, last_shown;
    size_t owed;       /* lines of context after the last match */
    tenon_buffer held; /* the latest lines, in case a match follows them */
    size_t held_count;
};

/* Whole lines that do not match. With `final`, nothing comes after them. */
void files_report_passed(struct report *report, tenon_string lines, bool final);

/* A line, less its ending, that matches at `at`. Of a long one, a part will do that reaches
 * further than FILES_SHOWN_BYTES on each side where the line does. */
void files_report_match(struct report *report, tenon_string line, size_t at);

/* Whether further lines could add nothing. */
bool files_report_is_full(const struct report *report);

void files_report_end(struct report *report);

#endif
