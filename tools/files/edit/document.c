#include "document.h"

#include "lines.h"

void files_repeat(tenon_buffer *buffer, char byte, size_t count) {
    char *end = tenon_buffer_reserve(buffer, count);
    if (end) {
        memset(end, byte, count);
        buffer->size += count;
    }
}

static void read_crlf(struct document *document, tenon_string text) {
    while (text.size) {
        tenon_string line = files_take_line(&text), bare = files_chomp(line);
        tenon_buffer_append(&document->text, bare.data, bare.size);
        files_repeat(&document->had_cr, false, bare.size);
        if (bare.size < line.size) {
            tenon_buffer_putc(&document->text, '\n');
            tenon_buffer_putc(&document->had_cr, (char)(line.size - bare.size == 2));
        }
    }
    document->text.failed |= document->had_cr.failed;
}

void files_document_read(struct document *document, tenon_string text, bool cr_lines) {
    tenon_buffer_reserve(&document->text, text.size);
    if (memchr(text.data, '\r', text.size) && memchr(text.data, '\n', text.size))
        read_crlf(document, text);
    else
        tenon_buffer_append(&document->text, text.data, text.size);
    if (cr_lines && document->text.size)
        files_cr_to_lf(document->text.data, document->text.size);
}

void files_document_write(const struct document *document, bool cr_lines, tenon_buffer *out) {
    tenon_string text = files_document_text(document);
    const char *flags = document->had_cr.data, *flag;
    size_t done = 0, start = out->size;
    while (done < document->had_cr.size && (flag = memchr(flags + done, true, text.size - done))) {
        tenon_buffer_append(out, text.data + done, (size_t)(flag - flags) - done);
        tenon_buffer_puts(out, "\r\n");
        done = (size_t)(flag - flags) + 1;
    }
    tenon_buffer_append(out, text.data + done, text.size - done);
    for (size_t i = start; cr_lines && i < out->size; i++)
        if (out->data[i] == '\n')
            out->data[i] = '\r';
}

void files_document_free(struct document *document) {
    tenon_buffer_free(&document->text);
    tenon_buffer_free(&document->had_cr);
}

void files_document_copy(struct document *to, const struct document *from, size_t start,
                         size_t end) {
    tenon_buffer_append(&to->text, files_document_text(from).data + start, end - start);
    if (from->had_cr.size && !from->text.failed)
        tenon_buffer_append(&to->had_cr, from->had_cr.data + start, end - start);
    to->text.failed |= from->text.failed || to->had_cr.failed;
}

static void splice_buffer(tenon_buffer *whole, struct splice splice, const tenon_buffer *middle) {
    size_t tail = whole->size - splice.start - splice.removed;
    whole->failed |= middle->failed;
    if (whole->failed || !tenon_buffer_reserve(whole, splice.added))
        return;
    char *start = whole->data + splice.start;
    if (splice.added != splice.removed)
        memmove(start + splice.added, start + splice.removed, tail);
    if (splice.added)
        memcpy(start, middle->data, splice.added);
    whole->size = splice.start + splice.added + tail;
}

void files_document_splice(struct document *document, struct splice splice,
                           const struct document *middle) {
    splice_buffer(&document->text, splice, &middle->text);
    if (document->had_cr.size && !document->text.failed)
        splice_buffer(&document->had_cr, splice, &middle->had_cr);
    document->text.failed |= document->had_cr.failed;
}
