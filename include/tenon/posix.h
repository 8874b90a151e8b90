/* posix.h - the parts of the API that are in POSIX's own terms. Each has a portable twin. */
#ifndef TENON_POSIX_H
#define TENON_POSIX_H

#include <stdbool.h>
#include <tenon/linkage.h>
#ifndef _WIN32
#include <poll.h>
#include <sys/stat.h>
#include <sys/types.h>
#endif

TENON_BEGIN_DECLS

#pragma GCC visibility push(default)
#ifdef _WIN32

/* Windows has none of them. */
typedef struct tenon_native_info {
    char unused;
} tenon_native_info;

#else

/* What the system itself says of a file, beside tenon_file_info. */
typedef struct stat tenon_native_info;

/* poll(2) for up to 15 descriptors that also wakes when the call should stop. Waits for at most
 * `seconds`, which may be INFINITY. With FAILED, errno says why. Its twins are tenon_sleep and
 * tenon_process_wait. */
struct tenon_call;
enum tenon_wake { TENON_WAKE_READY, TENON_WAKE_ELAPSED, TENON_WAKE_STOP, TENON_WAKE_FAILED };
enum tenon_wake tenon_wait(struct tenon_call *call, struct pollfd *fds, size_t count,
                           double seconds);

struct tenon_place;

/* tenon_place_hides_entry, for a descriptor and a d_ino. */
bool tenon_place_hides(const struct tenon_place *top, int folder, const char *path, ino_t inode);

/* openat(2) for an entry that is not hidden, which fills `status` too. It follows no link, waits
 * for no FIFO, creates nothing, and fails with EACCES if a hidden file was swapped in. */
int tenon_place_open(const struct tenon_place *top, int folder, const char *name, int flags,
                     struct stat *status);
#endif
#pragma GCC visibility pop

TENON_END_DECLS

#endif
