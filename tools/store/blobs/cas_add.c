/* cas_add.c - storing a blob. */
#include "database/tables.h"

TENON_ENUM(encoding, value(AS_TEXT, "text"), value(AS_BASE64, "base64"));

TENON_STRUCT(cas_add_args,
    required(content, string, "What to store: up to 32 MiB"),
    defaulted(type, enum(encoding), AS_TEXT, "How content is written; use base64 for binary data"));

static store_error content_of(tenon_call *call, const struct cas_add_args *args,
                              tenon_string *bytes) {
    *bytes = args->content;
    if (args->type == AS_BASE64) {
        tenon_buffer *decoded = tenon_call_buffer(call);
        if (!tenon_base64_decode(decoded, args->content))
            return STORE_ERROR(decoded->failed ? STORE_NO_MEMORY : STORE_BAD_BASE64,
                               .argument = "content");
        *bytes = tenon_buffer_string(decoded);
    }
    return STORE_ERROR(bytes->size > STORE_MAX_BLOB ? STORE_BLOB_TOO_LARGE : STORE_OK,
                       .argument = "content");
}

static tenon_result store_cas_add(tenon_call *call, struct store_state *state,
                                  const struct cas_add_args *args) {
    const store_job job = store_job_for(call, state);
    tenon_string bytes;
    TENON_TRY(call, content_of(call, args, &bytes), store_explain);
    store_hash hash = store_hash_of(bytes);
    TENON_TRY(call, store_begin(&job, STORE_WRITE), store_explain);
    TENON_TRY(call, store_end(&job, store_insert(&job.store->sql, &hash, bytes, NULL)),
              store_explain);
    return tenon_text(call, "%s", store_hash_spell(&hash).text);
}

TENON_EXTERN_TOOL(store_cas_add, (writes, uses(store_state), takes(cas_add_args)),
    "Saves text or binary data in the store, a memory that lasts across conversations, and returns "
    "its hash. The same content always has the same hash. To find a note again later, give it a "
    "name: pass this hash to evo_add as the snapshot of a subject.",
    .key = "cas_add", .title = "Store a blob", .additive = true, .idempotent = true);
