/* omissions.h - what a search passed over, and the notes that say so and how to include it. */
#ifndef FILES_OMISSIONS_H
#define FILES_OMISSIONS_H

#include <tenon/tenon.h>

enum omission {
    OMIT_DOCUMENT_LEFT,
    OMIT_DOCUMENT_UNREAD,
    OMIT_SCAN,
    OMIT_UNREADABLE,
    OMIT_SECRET,
    OMIT_NOT_UTF8,
    OMIT_DECOMPOSED,
    OMIT_TOO_LARGE,
    OMIT_LINK,
    OMIT_OUTSIDE_LINK,
    OMIT_BROKEN_LINK,
    OMIT_IGNORED,
    OMIT_BINARY,
    OMIT_FOLDER,
    OMIT_KINDS
};

enum { FILES_MAX_NAMED = 20 };

/* Starts as {0}. The paths that are named are the first in byte order, however they were met. */
struct omissions {
    struct omitted {
        size_t count;
        tenon_buffer paths[FILES_MAX_NAMED];
    } all[OMIT_KINDS], notable[OMIT_KINDS];
};

/* What is not `notable` is told only by an answer that has no matches. */
void files_omit(struct omissions *omissions, enum omission kind, const char *path, bool notable);

void files_omissions_free(struct omissions *omissions);

/* `text`, or "No matches found", with a line for each kind of omission. A text that has to be cut
 * then ends in `advice`. `hint` is a further line, or NULL. */
tenon_result files_answer_search(tenon_call *call, tenon_buffer *text,
                                 const struct omissions *omissions, const char *hint,
                                 const char *advice);

#endif
