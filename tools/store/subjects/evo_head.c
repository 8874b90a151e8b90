/* evo_head.c - a subject's latest revisions. */
#include "database/tables.h"
#include "show.h"

TENON_STRUCT(evo_head_args,
    required(subject, string, "The subject's name, exactly as it was saved"));

static tenon_result store_evo_head(tenon_call *call, const struct store_state *state,
                                   const struct evo_head_args *args) {
    const store_job job = store_job_for(call, state);
    store_hashes heads;
    TENON_TRY(call, store_begin(&job, STORE_READ), store_explain);
    TENON_TRY(call, store_end(&job, store_load_heads(&job, args->subject, &heads)), store_explain);
    return store_show_hashes(call, heads,
                             "To list so many heads, the server needs a larger --max-result.");
}

TENON_EXTERN_TOOL(store_evo_head, (reads, uses(store_state), takes(evo_head_args)),
    "Returns the hashes of a subject's latest revisions, its heads, one a line: usually one, "
    "several if it has forked, and none for an unknown subject. Read a head with evo_revision.",
    .key = "evo_head", .title = "Find a subject's heads");
