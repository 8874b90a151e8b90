#include "source.h"

#include <errno.h>

void files_source_close(struct source *source) {
    tenon_buffer_free(&source->first);
    tenon_buffer_free(&source->chunk);
}

tenon_result files_source_open(struct source *source, const char *encoding) {
    const struct target *target = source->target;
    tenon_buffer *first = &source->first;
    int64_t size = target->place.info.size;
    size_t asked = size < FILES_FIRST_READ ? (size_t)size + 1 : FILES_FIRST_READ;
    TENON_STEP(files_check(target, "read", tenon_file_read(target->file, 0, asked, first)));
    source->held = (tenon_string){first->data, first->size};
    source->whole = first->size < asked;

    /* More than its size said: it is of a kind, as in /proc, that has no end to read from. */
    if (!source->whole && size < FILES_FIRST_READ) {
        TENON_STEP(files_load_whole(target, &source->held));
        source->whole = true;
    }
    TENON_STEP(files_choose_encoding(target->call, encoding, source->held, &source->encoding));
    if (source->encoding.name) {
        if (!source->whole)
            TENON_STEP(files_load_whole(target, &source->held));
        source->whole = true;
        TENON_STEP(files_decode(target, &source->encoding, source->held, &source->held));
    }
    source->start = (int64_t)files_mark_size(source->held);
    source->size = source->whole ? (int64_t)source->held.size : size;
    return tenon_done();
}

int files_source_read(const struct source *source, int64_t at, size_t size, tenon_buffer *out) {
    if (tenon_should_stop(source->target->call))
        return ECANCELED;
    size_t held = (uintmax_t)at < source->held.size ? source->held.size - (size_t)at : 0;
    if (!source->whole && held < size)
        return tenon_file_read(source->target->file, at, size, out);
    if (held)
        tenon_buffer_append(out, source->held.data + at, held < size ? held : size);
    return out->failed ? ENOMEM : 0;
}
