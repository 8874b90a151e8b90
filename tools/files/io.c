#include "io.h"

#include <errno.h>
#include <unistd.h>

void files_close_descriptor(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

int files_read_at(int file, off_t offset, size_t size, tenon_buffer *out) {
    if (!tenon_buffer_reserve(out, size))
        return ENOMEM;
    while (size) {
        ssize_t got = pread(file, out->data + out->size, size, offset);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got ? errno : 0;
        out->size += (size_t)got;
        offset += got;
        size -= (size_t)got;
    }
    return 0;
}

int files_load(int file, const struct stat *status, size_t limit, tenon_buffer *out) {
    if ((uintmax_t)status->st_size > limit)
        return EFBIG;

    /* The size is only a hint: a file may be growing, and those of /proc claim to be empty. */
    size_t start = out->size, asked = 0;
    for (size_t more = (size_t)status->st_size + 1; out->size - start == asked;
         more = FILES_CHUNK) {
        int error = files_read_at(file, (off_t)asked, more, out);
        if (error || out->size - start > limit)
            return error ? error : EFBIG;
        asked += more;
    }
    return 0;
}

int files_write_at(int file, off_t offset, tenon_string bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put = pwrite(file, bytes.data + done, bytes.size - done, offset + (off_t)done);
        if (put < 0 && errno != EINTR)
            return errno;
        done += put < 0 ? 0 : (size_t)put;
    }
    return 0;
}
