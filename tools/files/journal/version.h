/* version.h - what a change left at a path, so that a later one by anyone else can be told. */
#ifndef FILES_VERSION_H
#define FILES_VERSION_H

#include "tree.h"

/* A larger file is known by its time of modification, as hashing it would be felt. */
enum { FILES_MAX_HASHED = 16 << 20, FILES_MAX_HASHED_IN_PASSING = 1 << 20 };

struct version {
    enum tenon_file_type type;
    int64_t size;             /* of a folder, the entries below it; -1 if that is not known */
    struct timespec modified; /* 0 if that is not known; no file in a folder is later */
    char hash[2 * 32 + 1];    /* SHA-256 of a file's bytes or a link's target, or empty */
};

/* Of a file that holds `bytes`. */
struct version files_version_of_bytes(tenon_string bytes);

/* With no hash. */
struct version files_version_of_info(const tenon_file_info *info);

/* Of an entry, which may be missing. A folder is not looked into. Returns 0 or an errno. */
int files_version_of_entry(struct location entry, size_t max_hashed, struct version *version);

/* Returns 0 if the entry is still that version, EAGAIN if it is not, or another errno. */
int files_need_version(const tenon_call *call, struct location entry,
                       const struct version *version);

#endif
