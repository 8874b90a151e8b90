/* replace.h - one edit of a document: where its oldText matches, and what is put there.
 *
 * oldText is looked for exactly. Failing that it may match loosely: whole lines, whatever spaces
 * and tabs are at their ends. A line that oldText and newText share keeps the document's bytes.
 */
#ifndef FILES_REPLACE_H
#define FILES_REPLACE_H

#include "document.h"
#include "indent.h"

enum { FILES_MOST_PLACES = 20 };

/* Its line breaks are LF alone, and `old` is not empty. */
struct edit {
    tenon_string old, fresh;
    bool all;
    struct style style; /* of the whole file */
    size_t room;        /* the most bytes that it may add */
};

struct outcome {
    enum {
        REPLACED,
        REPLACE_NO_MATCH,
        REPLACE_SEVERAL,
        REPLACE_NESTED_DIFFERENTLY,
        REPLACE_TOO_LARGE,
        REPLACE_NO_MEMORY,
    } kind;
    struct splice splice;            /* once replaced */
    bool changed;                    /* likewise */
    tenon_string matched;            /* the lines that nest differently */
    size_t count;                    /* of several matches */
    size_t lines[FILES_MOST_PLACES]; /* where the first of those start, from 1 */
};

/* Unless it has replaced, the document's text is as it was. */
void files_replace(struct document *document, const struct edit *edit, struct outcome *outcome);

#endif
