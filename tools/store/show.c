#include "show.h"

#include "base64.h"
#include "explain.h"

static tenon_result whole_or_refused(tenon_call *call, tenon_string text, const char *advice) {
    if (text.size <= tenon_max_result(call))
        return tenon_text_of(call, text);
    return tenon_refuse(call, "the answer would pass the limit of %zu bytes. %s",
                        tenon_max_result(call), advice);
}

static tenon_result lines(tenon_call *call, store_hashes hashes, const char *advice) {
    tenon_buffer *text = tenon_call_buffer(call);
    tenon_buffer_reserve(text, hashes.count * (STORE_HASH_LETTERS + 1));
    store_write_hashes(text, hashes, '\n');
    return whole_or_refused(call, tenon_buffer_string(text), advice);
}

/* Never refused: the write has been made. */
tenon_result store_show_hash(tenon_call *call, store_hash answer) {
    return tenon_text(call, "%s", store_hash_spell(&answer).text);
}

static void write_content(tenon_buffer *out, store_piece piece) {
    if (piece.media.is_text) {
        tenon_buffer_puts(out, ",\"text\":");
        tenon_json_write_string(out, piece.bytes);
    } else {
        tenon_buffer_puts(out, ",\"blob\":\"");
        store_base64_write(out, piece.bytes);
        tenon_buffer_putc(out, '"');
    }
}

tenon_result store_show_piece(tenon_call *call, store_piece answer) {
    tenon_buffer *out = tenon_call_buffer(call);
    tenon_buffer_printf(out, "{\"length\":%zu,\"mimeType\":\"%s\",\"type\":\"%s\"",
                        answer.blob_size, answer.media.mime_type,
                        answer.media.is_text ? "text" : "base64");
    size_t end = answer.offset + answer.bytes.size;
    if (answer.extent == STORE_PART)
        tenon_buffer_printf(out, ",\"offset\":%zu", answer.offset);
    if (answer.extent == STORE_PART && end < answer.blob_size)
        tenon_buffer_printf(out, ",\"next\":%zu", end);
    if (answer.extent != STORE_NO_CONTENT)
        write_content(out, answer);
    tenon_buffer_putc(out, '}');

    if (out->size > tenon_max_result(call))
        return store_explain(call, STORE_ERROR(STORE_PIECE_TOO_LARGE, .size = answer.blob_size));
    return tenon_text_of(call, tenon_buffer_string(out));
}

tenon_result store_show_blobs(tenon_call *call, store_hashes answer) {
    return lines(call, answer,
                 "Ask for pages: pass a 'limit', at 53 bytes a hash, and each page's last line as "
                 "'after' for the next.");
}

tenon_result store_show_heads(tenon_call *call, store_hashes answer) {
    return lines(call, answer, "To list so many heads, the server needs a larger --max-result.");
}

tenon_result store_show_history(tenon_call *call, store_hashes answer) {
    return lines(call, answer,
                 "Ask for pages: pass a lower 'limit', at 53 bytes a hash, and each page's last "
                 "line as 'start' for the next.");
}

tenon_result store_show_subjects(tenon_call *call, tenon_string answer) {
    return whole_or_refused(call, answer,
                            "Ask for pages: pass a 'limit', and each page's last subject as "
                            "'after' for the next.");
}

tenon_result store_show_summary(tenon_call *call, tenon_string answer) {
    return whole_or_refused(
        call, answer, "Read the revision in parts, with the 'offset' and 'length' of cas_get.");
}

static const char *counted(tenon_call *call, size_t count, const char *noun) {
    return tenon_format(call, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static tenon_result copied(tenon_call *call, const char *verb, store_tally tally) {
    return tenon_text(call, "%s %s, %zu already there, %s", counted(call, tally.done, "blob"), verb,
                      tally.present, counted(call, tally.problems, "problem"));
}

tenon_result store_show_imported(tenon_call *call, store_tally answer) {
    return copied(call, "imported", answer);
}

tenon_result store_show_exported(tenon_call *call, store_tally answer) {
    return copied(call, "exported", answer);
}

tenon_result store_show_checked(tenon_call *call, store_tally answer) {
    return tenon_text(call, "%s sound, %s", counted(call, answer.done, "blob"),
                      counted(call, answer.problems, "problem"));
}
