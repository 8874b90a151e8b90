/* zip.h - the entries of a zip file, inflated a piece at a time. */
#ifndef TENON_LIB_ZIP_H
#define TENON_LIB_ZIP_H

#include <tenon/tenon.h>
#include <zlib.h>

/* The first failure of anything that reads the file is kept here, so a run of work is checked once.
 */
struct zip {
    tenon_file file;
    tenon_buffer directory, entries;
    uint64_t budget; /* how much more may be inflated */
    bool failed;
    tenon_error error;
};

struct zip_reader {
    struct zip *zip;
    const struct zip_entry *entry;
    z_stream stream;
    tenon_buffer packed;
    uint64_t at, packed_left, left;
    uint32_t checksum;
};

/* Close each whether or not it opens. */
bool zip_open(struct zip *zip, tenon_file file);
void zip_close(struct zip *zip);

/* These return false. */
bool zip_fail(struct zip *zip, const char *format, ...) TENON_PRINTF(2, 3);
bool zip_damaged(struct zip *zip, const char *what);
bool zip_no_memory(struct zip *zip);

bool zip_has(const struct zip *zip, const char *name);

/* The reader starts as {0}. A missing entry is damage. */
bool zip_reader_open(struct zip_reader *reader, struct zip *zip, const char *name);
void zip_reader_close(struct zip_reader *reader);

/* Fills `out`, or takes all that is `left`. Returns how much, which is 0 after a failure. */
size_t zip_read(struct zip_reader *reader, char *out, size_t size);

#endif
