#include "markup.h"

void document_begin_block(tenon_buffer *out) {
    while (out->size && out->data[out->size - 1] == '\n')
        out->size--;
    if (out->size)
        tenon_buffer_puts(out, "\n\n");
}

static bool is_break(char byte) {
    return byte == '\n' || byte == '\r';
}

static void put_joined(tenon_buffer *out, tenon_string text, const char *between, bool in_cell) {
    const char *start = text.data, *end = start + text.size;
    while (start < end && tenon_ascii_is_blank(*start))
        start++;
    while (start < end && tenon_ascii_is_blank(end[-1]))
        end--;
    for (const char *at = start; at < end; at++) {
        if (!is_break(*at) && !(in_cell && *at == '|'))
            continue;
        tenon_buffer_append(out, start, (size_t)(at - start));
        start = at + 1;
        if (*at == '|' || !is_break(at[1]))
            tenon_buffer_puts(out, *at == '|' ? "\\|" : between);
    }
    tenon_buffer_append(out, start, (size_t)(end - start));
}

void document_put_joined(tenon_buffer *out, tenon_string text, const char *between) {
    put_joined(out, text, between, false);
}

void document_put_cell(tenon_buffer *out, tenon_string text) {
    tenon_buffer_puts(out, "| ");
    put_joined(out, text, "<br>", true);
    if (text.size)
        tenon_buffer_putc(out, ' ');
}

void document_end_row(tenon_buffer *out, size_t cells, size_t width) {
    for (; cells < width; cells++)
        tenon_buffer_puts(out, "| ");
    tenon_buffer_puts(out, "|\n");
}

void document_put_rule(tenon_buffer *out, size_t width) {
    while (width--)
        tenon_buffer_puts(out, "| --- ");
    tenon_buffer_puts(out, "|\n");
}

void document_make_link(tenon_buffer *out, size_t start, const char *address) {
    if (!*address || start >= out->size || !tenon_buffer_reserve(out, 1))
        return;
    memmove(out->data + start + 1, out->data + start, out->size++ - start);
    out->data[start] = '[';
    tenon_buffer_printf(out, strpbrk(address, " ()") ? "](<%s>)" : "](%s)", address);
}

void document_put_picture(tenon_buffer *out, const char *description) {
    if (!*description)
        return;
    tenon_buffer_puts(out, "![");
    document_put_joined(out, tenon_string_of(description), " ");
    tenon_buffer_puts(out, "]()");
}

void document_free_helper(tenon_buffer *out, tenon_buffer *helper) {
    out->failed |= helper->failed;
    tenon_buffer_free(helper);
}
