/* file.c - reading and copying open files, on any system. */
#include "os/file.h"

#include <errno.h>

enum { CHUNK = 128 << 10 };

int tenon_file_read(tenon_file file, int64_t offset, size_t size, tenon_buffer *out) {
    return offset < 0 ? EINVAL : tenon_file_read_until_end(file, offset, size, out);
}

int tenon_file_read_all(tenon_file file, size_t limit, tenon_buffer *out) {
    tenon_file_info info;
    int error = tenon_file_describe(file, &info);
    if (error || (uintmax_t)info.size > limit)
        return error ? error : EFBIG;

    /* The size is only a hint: a file may be growing, and those of /proc claim to be empty. */
    size_t start = out->size, asked = 0;
    for (size_t more = (size_t)info.size + 1; out->size - start == asked; more = CHUNK) {
        int64_t offset = info.type == TENON_FILE_REGULAR ? (int64_t)asked : TENON_AT_POSITION;
        error = tenon_file_read_until_end(file, offset, more, out);
        if (error || out->size - start > limit)
            return error ? error : EFBIG;
        asked += more;
    }
    return 0;
}

static bool is_all_zero(const tenon_buffer *chunk) {
    return !chunk->data[0] && !memcmp(chunk->data, chunk->data + 1, chunk->size - 1);
}

static void find_chunk(tenon_file file, int64_t from, int64_t *start, int64_t *end) {
    tenon_file_find_data(file, from, start, end);
    if (*start < from)
        *start = from;
    if (*end <= *start || *end - *start > CHUNK)
        *end = *start + CHUNK;
}

int tenon_file_copy(const tenon_call *call, tenon_file from, int64_t offset, tenon_file to) {
    tenon_buffer chunk = {0};
    int error = 0;
    int64_t start, end = offset;
    tenon_file_allow_holes(from, to);
    do {
        find_chunk(from, end, &start, &end);
        chunk.size = 0;
        error = call && tenon_should_stop(call) ? ECANCELED
                                                : tenon_file_read(from, start, end - start, &chunk);
        if (!error && chunk.size && !is_all_zero(&chunk))
            error = tenon_file_write(to, start - offset, (tenon_string){chunk.data, chunk.size});
    } while (!error && start + (int64_t)chunk.size == end);
    if (!error)
        error = tenon_file_resize(to, start + (int64_t)chunk.size - offset);
    tenon_buffer_free(&chunk);
    return error;
}
