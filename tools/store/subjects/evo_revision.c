/* evo_revision.c - reading a revision. */
#include "content/canonical.h"
#include "database/tables.h"
#include "show.h"

TENON_STRUCT(evo_revision_args,
    required(hash, string, "The revision's hash, from evo_head, evo_add or evo_history"));

static store_error write_summary(const store_job *job, tenon_string reference) {
    store_hash hash;
    store_revision revision;
    STORE_TRY(store_load_revision(job, "hash", reference, &hash, &revision));
    store_write_summary(job->memory, &revision);
    store_revision_free(&revision);
    return STORE_FINE;
}

static tenon_result store_evo_revision(tenon_call *call, const struct store_state *state,
                                       const struct evo_revision_args *args) {
    const store_job job = store_job_for(call, state);
    TENON_TRY(call, store_hash_argument("hash", args->hash, &(store_hash){0}), store_explain);
    TENON_TRY(call, store_begin(&job, STORE_READ), store_explain);
    TENON_TRY(call, store_end(&job, write_summary(&job, args->hash)), store_explain);
    return store_show_text(
        call, tenon_buffer_string(job.memory),
        "Read the revision in parts, with the 'offset' and 'length' of cas_get.");
}

TENON_EXTERN_TOOL(store_evo_revision, (reads, uses(store_state), takes(evo_revision_args)),
    "Returns a revision as JSON: its subject, parents, snapshot and generation, and archived and "
    "lock if it has them. The snapshot is the hash of its content, which cas_get reads.",
    .key = "evo_revision", .title = "Read a revision");
