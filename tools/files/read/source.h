/* source.h - the one way from a file to its text, as UTF-8 that can be read at any position.
 *
 * A large file of UTF-8 stays on the disk. Anything else, such as a document, is converted and
 * held in memory.
 */
#ifndef FILES_SOURCE_H
#define FILES_SOURCE_H

#include "encoding.h"
#include "text_cache.h"

enum { FILES_FIRST_READ = 16 << 10 };

struct source {
    const struct target *target; /* open */

    /* For a document. Past the first `skipped` lines, its text may end after so many lines or
     * bytes; 0 asks for all. The path, which may be NULL, leads to the cache. */
    uint64_t skipped, lines_wanted;
    size_t bytes_wanted;
    const char *journal_path;

    bool is_document;
    struct document_text document;
    struct encoding encoding;
    tenon_string held; /* the first bytes */
    bool whole;        /* they are all there is */
    int64_t start;     /* past a byte order mark */
    int64_t size;
    bool cr_lines;      /* which are read as LF */
    tenon_string bytes; /* of the file itself, if it is held whole */
    tenon_buffer first, chunk;
};

/* `encoding` may be NULL. Close the source whether or not this succeeds. */
tenon_result files_source_open(struct source *source, const char *encoding);
void files_source_close(struct source *source);

/* Appends up to `size` bytes from `at`. Fewer means that the text has ended. 0 or an errno. */
int files_source_read(const struct source *source, int64_t at, size_t size, tenon_buffer *out);

#endif
