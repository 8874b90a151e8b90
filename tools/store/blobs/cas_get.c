/* cas_get.c - reading a blob, whole or in parts. */
#include "database/tables.h"

TENON_STRUCT(cas_get_args,
    required(hash, string, "The blob's hash, such as one from cas_add or a revision's snapshot"),
    defaulted(content, boolean, false, "Whether to return the content too"),
    optional(offset, integer_in(0, INT64_MAX), "Return the content from this byte on"),
    optional(length, integer_in(1, INT64_MAX), "Return this many bytes of the content"));

static store_error load_with_type(struct store *store, const store_hash *hash, tenon_string *bytes,
                                  store_type *type) {
    STORE_TRY(store_load(&store->sql, hash, bytes));
    return store_type_of(*bytes, type);
}

static bool is_cached_in(const struct store_cached *slot, const store_hash *hash) {
    return slot->type.mime_type && !store_hash_compare(&slot->hash, hash);
}

/* Hashing all of a blob for each of its parts would take time in the square of its size. The parts
 * come from the very copy that was hashed, so no later damage can reach them. */
static store_error load_cached(struct store *store, const store_hash *hash, tenon_string *bytes,
                               store_type *type) {
    struct store_cached *latest = &store->cached[0], *older = &store->cached[1];
    if (!is_cached_in(latest, hash)) {
        struct store_cached displaced = *latest;
        *latest = *older;
        *older = displaced;
    }
    if (!is_cached_in(latest, hash)) {
        tenon_buffer_free(&latest->bytes);
        *latest = (struct store_cached){.hash = *hash};
        STORE_TRY(load_with_type(store, hash, bytes, type));
        tenon_buffer_append(&latest->bytes, bytes->data, bytes->size);
        STORE_TRY(store_appended(&latest->bytes));
        latest->type = *type;
    }
    *bytes = tenon_buffer_string(&latest->bytes);
    *type = latest->type;
    return STORE_FINE;
}

/* The first place at or after `at` where the blob may be cut. */
static size_t boundary(tenon_string bytes, bool is_text, uint64_t at) {
    while (is_text && at < bytes.size && tenon_utf8_is_continuation(bytes.data[at]))
        at++;
    return at < bytes.size ? (size_t)at : bytes.size;
}

static void write_content(tenon_buffer *out, bool is_text, tenon_string bytes) {
    tenon_buffer_puts(out, is_text ? ",\"text\":" : ",\"blob\":\"");
    if (is_text) {
        tenon_json_write_string(out, bytes);
    } else {
        tenon_base64_encode(out, bytes);
        tenon_buffer_putc(out, '"');
    }
}

static store_error write_answer(const store_job *job, const store_hash *hash,
                                const struct cas_get_args *args) {
    bool is_part = args->has_offset || args->has_length;
    tenon_string bytes = {0};
    store_type type = {0};
    STORE_TRY((is_part ? load_cached : load_with_type)(job->store, hash, &bytes, &type));
    if ((uint64_t)args->offset > bytes.size)
        return STORE_ERROR(STORE_PAST_THE_END, .size = bytes.size);

    const store_error too_large = {STORE_PIECE_TOO_LARGE, .size = bytes.size};
    uint64_t length = args->has_length           ? (uint64_t)args->length
                      : is_part || args->content ? bytes.size
                                                 : 0;
    size_t start = boundary(bytes, type.is_text, (uint64_t)args->offset);
    size_t end = boundary(bytes, type.is_text, (uint64_t)args->offset + length);
    if (end - start > tenon_max_result(job->call))
        return too_large;

    tenon_buffer *out = job->memory;
    tenon_buffer_printf(out, "{\"length\":%zu,\"mimeType\":\"%s\",\"type\":\"%s\"", bytes.size,
                        type.mime_type, type.is_text ? "text" : "base64");
    if (is_part)
        tenon_buffer_printf(out, ",\"offset\":%zu", start);
    if (is_part && end < bytes.size)
        tenon_buffer_printf(out, ",\"next\":%zu", end);
    if (is_part || args->content)
        write_content(out, type.is_text, (tenon_string){bytes.data + start, end - start});
    tenon_buffer_putc(out, '}');
    return out->size > tenon_max_result(job->call) ? too_large : STORE_FINE;
}

static tenon_result store_cas_get(tenon_call *call, const struct store_state *state,
                                  const struct cas_get_args *args) {
    const store_job job = store_job_for(call, state);
    store_hash hash;
    TENON_TRY(call, store_hash_argument("hash", args->hash, &hash), store_explain);
    TENON_TRY(call, store_begin(&job, STORE_READ), store_explain);
    TENON_TRY(call, store_end(&job, write_answer(&job, &hash, args)), store_explain);
    return tenon_text_of(call, tenon_buffer_string(job.memory));
}

TENON_EXTERN_TOOL(store_cas_get, (reads, uses(store_state), takes(cas_get_args)),
    "Reads a stored blob by its hash. Returns JSON with its length, mimeType and type, and with "
    "content: true also its text, or its base64 as blob. Read a large one in parts with offset and "
    "length: next is the offset of the part that follows.",
    .key = "cas_get", .title = "Read a blob");
