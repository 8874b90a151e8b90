#include "source.h"

#include "lines.h"

#include <errno.h>

void files_source_close(struct source *source) {
    tenon_buffer_free(&source->first);
    tenon_buffer_free(&source->chunk);
    tenon_buffer_free(&source->document.bytes);
}

static tenon_result open_document(struct source *source) {
    const struct target *target = source->target;
    struct document_request request = files_document_request(target->file, source->held);
    request.skipped = source->skipped;
    request.lines = source->lines_wanted;
    request.bytes = source->bytes_wanted;
    struct text_cache cache = {.journal_path = source->journal_path};
    tenon_error error;
    int fault = files_recall_document(target->call, &cache, &request, &source->document, &error);
    if (fault == ECANCELED || tenon_is_shortage(fault))
        return files_check(target, "read", fault);
    if (fault)
        return files_refuse(target, "cannot be read: %s.", error.message);
    source->is_document = source->whole = true;
    source->held = tenon_buffer_string(&source->document.bytes);
    source->size = (int64_t)source->held.size;
    return tenon_done();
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
    if (!source->encoding.name && document_kind_of(source->held))
        return open_document(source);
    if (source->encoding.name && !source->whole) {
        TENON_STEP(files_load_whole(target, &source->held));
        source->whole = true;
    }
    if (source->whole)
        source->bytes = source->held;
    if (source->encoding.name)
        TENON_STEP(files_decode(target, &source->encoding, source->bytes, &source->held));

    source->start = (int64_t)files_mark_size(source->held);
    source->size = source->whole ? (int64_t)source->held.size : size;
    if (!source->whole)
        return files_check(
            target, "read",
            files_scan_for_cr_lines(target->call, target->file, source->held, &source->cr_lines));
    source->cr_lines = files_has_cr_lines(source->held);
    return tenon_done();
}

int files_source_read(const struct source *source, int64_t at, size_t size, tenon_buffer *out) {
    if (tenon_should_stop(source->target->call))
        return ECANCELED;
    size_t before = out->size;
    size_t held = (uintmax_t)at < source->held.size ? source->held.size - (size_t)at : 0;
    int error = 0;
    if (!source->whole && held < size)
        error = tenon_file_read(source->target->file, at, size, out);
    else if (held)
        tenon_buffer_append(out, source->held.data + at, held < size ? held : size);
    if (source->cr_lines && out->size > before)
        files_cr_to_lf(out->data + before, out->size - before);
    return out->failed ? ENOMEM : error;
}
