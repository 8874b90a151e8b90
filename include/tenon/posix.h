/* posix.h - the parts of the API that are in POSIX's own terms. Each has a portable twin. */
#ifndef TENON_POSIX_H
#define TENON_POSIX_H

#include <poll.h>
#include <sys/stat.h>
#include <sys/types.h>

/* What the system itself says of a file, beside tenon_file_info. */
typedef struct stat tenon_native_info;

#endif
