/* evo_history.c - walking back from a revision. */
#include "database/tables.h"
#include "show.h"

TENON_STRUCT(evo_history_args,
    required(start, string, "The revision to begin at: a head, or the last of the page before"),
    defaulted(limit, integer_in(2, INT64_MAX), 1000, "The most hashes to return"));

static store_error walk(const store_job *job, tenon_string next, int64_t limit) {
    store_revision child = {0}; /* holds `next`, after the first step */
    store_error error = STORE_FINE;
    for (int64_t steps = 0; steps < limit && next.size && !error.fault; steps++) {
        store_hash hash;
        store_revision revision;
        error = store_load_revision(job, steps ? NULL : "start", next, &hash, &revision);
        store_revision_free(&child);
        child = revision;
        next = tenon_json_string(json_array_get(child.parents, 0));
        if (!error.fault)
            tenon_buffer_append(job->memory, &hash, sizeof hash);
    }
    store_revision_free(&child);
    return error;
}

static tenon_result store_evo_history(tenon_call *call, const struct store_state *state,
                                      const struct evo_history_args *args) {
    const store_job job = store_job_for(call, state);
    TENON_TRY(call, store_hash_argument("start", args->start, &(store_hash){0}), store_explain);
    TENON_TRY(call, store_begin(&job, STORE_READ), store_explain);
    TENON_TRY(call, store_end(&job, walk(&job, args->start, store_line_limit(call, args->limit))),
              store_explain);
    store_hashes steps;
    TENON_TRY(call, store_hashes_in(job.memory, &steps), store_explain);
    return store_show_hashes(
        call, steps,
        "Ask for pages: pass a lower 'limit', at 53 bytes a hash, and each page's last "
        "line as 'start' for the next.");
}

TENON_EXTERN_TOOL(store_evo_history, (reads, uses(store_state), takes(evo_history_args)),
    "Lists a revision and those before it, newest first, one hash a line, following each one's "
    "first parent. Read any of them with evo_revision.",
    .key = "evo_history", .title = "List earlier revisions");
