/* place.c - walking down from a place, in POSIX's own terms. */
#include <fcntl.h>
#include <unistd.h>

#include "os/posix/status.h"

bool tenon_place_hides(const tenon_place *top, int folder, const char *path, ino_t inode) {
    return tenon_place_hides_entry(top, folder, path, inode);
}

int tenon_place_open(const tenon_place *top, int folder, const char *name, int flags,
                     struct stat *status) {
    int file =
        openat(folder, name,
               (flags & ~(O_CREAT | O_TRUNC)) | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return -1;
    tenon_file_info info;
    int error = info_from_status(fstat(file, status), status, &info);
    if (error)
        close(file);
    else if (tenon_place_hides_file(top, info.id))
        error = EACCES; /* It stays open for good, so that its locks hold. */
    errno = error;
    return error ? -1 : file;
}
