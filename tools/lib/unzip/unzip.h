/* unzip.h - the entries of a zip file, inflated a piece at a time. */
#ifndef TENON_LIB_UNZIP_H
#define TENON_LIB_UNZIP_H

#include <tenon/tenon.h>
#include <zlib.h>

/* The first failure of anything that reads the file is kept here, so a run of work is checked once.
 */
struct unzip {
    tenon_file file;
    tenon_buffer directory, entries;
    uint64_t budget; /* how much more may be inflated */
    bool failed;
    tenon_error error;
};

struct unzip_reader {
    struct unzip *zip;
    const struct unzip_entry *entry;
    z_stream stream;
    tenon_buffer packed;
    uint64_t at, packed_left, left;
    uint32_t checksum;
};

/* Close each whether or not it opens. */
bool unzip_open(struct unzip *zip, tenon_file file);
void unzip_close(struct unzip *zip);

/* These return false. */
bool unzip_fail(struct unzip *zip, const char *format, ...) TENON_PRINTF(2, 3);
bool unzip_damaged(struct unzip *zip, const char *what);
bool unzip_no_memory(struct unzip *zip);

bool unzip_has(const struct unzip *zip, const char *name);

/* The reader starts as {0}. A missing entry is damage. */
bool unzip_reader_open(struct unzip_reader *reader, struct unzip *zip, const char *name);
void unzip_reader_close(struct unzip_reader *reader);

/* Fills `out`, or takes all that is `left`. Returns how much, which is 0 after a failure. */
size_t unzip_read(struct unzip_reader *reader, char *out, size_t size);

#endif
