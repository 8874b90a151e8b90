#include "export/plain.h"

#include "tool/result.h"

/* Bytes that are not UTF-8 become U+FFFD, as they do for a client. */
static void write_valid(tenon_buffer *out, tenon_string text) {
    while (text.size) {
        size_t valid = tenon_utf8_prefix(text), taken = valid + (valid < text.size);
        tenon_buffer_append(out, text.data, valid);
        tenon_buffer_puts(out, taken > valid ? "\xEF\xBF\xBD" : "");
        text = (tenon_string){text.data + taken, text.size - taken};
    }
}

static void write_mention(tenon_buffer *out, const tenon_block *block) {
    size_t digits = block->data.size;
    while (digits && block->data.data[digits - 1] == '=')
        digits--;
    tenon_buffer_printf(out, "[%zu bytes of %s, not shown as text]", digits * 3 / 4,
                        block->mime_type ? block->mime_type : "binary data");
}

void tenon_write_plain(tenon_buffer *out, const tenon_result *result) {
    for (size_t i = 0; i < result->block_count; i++) {
        const tenon_block *block = &result->blocks[i];
        if (i && (!out->size || out->data[out->size - 1] != '\n'))
            tenon_buffer_putc(out, '\n');
        if (block->kind == TENON_BLOCK_TEXT || block->kind == TENON_BLOCK_TEXT_RESOURCE)
            write_valid(out, block->data);
        else if (block->kind == TENON_BLOCK_LINK)
            write_valid(out, tenon_string_of(block->uri));
        else
            write_mention(out, block);
    }
}

/* Over MCP a flag marks a failure, so not every message says that it is one. Here the text must. */
static void write_failure_start(tenon_buffer *out, const char *name, tenon_string message) {
    tenon_buffer shown = {0};
    tenon_buffer_excerpt(&shown, tenon_string_of(name));
    size_t start = out->size;
    tenon_buffer_printf(out, TENON_FAILURE_FORMAT, tenon_buffer_string(&shown).data);
    out->failed |= shown.failed;
    tenon_buffer_free(&shown);

    size_t size = out->size - start;
    if (!out->failed && message.size >= size && memcmp(message.data, out->data + start, size) == 0)
        out->size = start;
}

tenon_outcome tenon_invoke_for_model(tenon_buffer *out, tenon_registry *registry, const char *name,
                                     const char *arguments) {
    name = name ? name : "";
    tenon_answer *answer = tenon_invoke(registry, name, arguments);
    if (!answer) {
        out->failed = true;
        return TENON_FAILED;
    }
    tenon_outcome outcome = answer->result.outcome;
    if (outcome != TENON_OK)
        write_failure_start(out, name, answer->result.blocks[0].data);
    tenon_write_plain(out, &answer->result);
    tenon_answer_free(answer);
    return outcome;
}
