/* document.h - the text of a PDF, or of a Word, Excel or PowerPoint file. See tenon-documents(7).
 */
#ifndef TENON_LIB_DOCUMENT_H
#define TENON_LIB_DOCUMENT_H

#include <tenon/tenon.h>

enum { DOCUMENT_MAX_TEXT = 256 << 20 };

enum document_kind {
    DOCUMENT_NONE,
    DOCUMENT_PDF,
    DOCUMENT_OFFICE,
    DOCUMENT_UNREAD, /* such as .doc, or a file with a password: reading says what would work */
    DOCUMENT_UNREAD_IMAGE, /* the same, for HEIC */
};

/* By a file's first bytes, of which a few hundred are enough. */
enum document_kind document_kind_of(tenon_string head);

struct document_request {
    tenon_file file;
    tenon_string head;
    const char *scan_advice; /* a sentence for a page that has no text */
    double seconds;          /* 0 for the limit of any child */

    /* Past the first `skipped` lines, reading may end at so many lines or bytes; 0 for no end. */
    uint64_t skipped, lines;
    size_t bytes;
};

/* Starts as {0}. */
struct document_text {
    tenon_buffer bytes; /* UTF-8 with no NUL, whose last character may be cut unless it is whole */
    bool is_whole;
    bool is_scan; /* no page has any text */
};

/* Parses the file in a child process. Returns as tenon_child_run does, or ENOENT without poppler.
 * The clause in `error` names the cause, and what would work. Any thread may call this. */
int document_read(const tenon_call *call, const struct document_request *request,
                  struct document_text *text, tenon_error *error);

#endif
