/* tree.h - an entry with all that is below it: measuring, copying and removing.
 *
 * None of these follows a link or enters another file system: they fail with EBUSY there. An int
 * is 0 or an errno. `call` may be NULL, for work that must not stop half way.
 */
#ifndef FILES_TREE_H
#define FILES_TREE_H

#include <tenon/tenon.h>

/* A name in an open folder. */
struct location {
    tenon_file folder;
    const char *name;
};

struct tree_size {
    int64_t entries, bytes;      /* the top is no entry; holes are no bytes */
    struct timespec newest_file; /* of those that were not modified in the future */
};

int files_measure_tree(const tenon_call *call, struct location top, struct tree_size *size);

/* The entries below `top`, or -1 if there are more than `most` or they cannot be counted. */
int64_t files_count_entries(struct location top, int64_t most);

/* A durable copy, with owners, permissions, attributes, times, holes, and the hard links among its
 * files. It fails with ENOTSUP at a FIFO, socket or device, and may leave a part behind. */
int files_copy_tree(const tenon_call *call, struct location from, struct location to);

/* Gives `to` what its file system and this user can keep of what `from` has beside its bytes. */
int files_copy_metadata(tenon_file from, struct location to, tenon_file opened);

/* At any depth. A top that is missing is no failure. With `force`, folders are made writable as
 * needed. */
int files_remove_tree(const tenon_call *call, struct location top, bool force);

/* The same with force, but it fails with ETIMEDOUT once it has removed something after `until`, a
 * time of tenon_clock. */
int files_remove_tree_until(struct location top, double until);

bool files_is_empty_folder(struct location top);

static inline bool files_is_later(struct timespec one, struct timespec other) {
    return one.tv_sec != other.tv_sec ? one.tv_sec > other.tv_sec : one.tv_nsec > other.tv_nsec;
}

#endif
