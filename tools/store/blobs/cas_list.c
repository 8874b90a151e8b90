/* cas_list.c - listing blobs. */
#include "database/tables.h"
#include "show.h"

TENON_STRUCT(cas_list_args,
    optional(after, string, "List only the hashes after this one: the last of the page before",
        .blank_is_absent = true),
    optional(limit, integer_in(1, INT64_MAX), "The most hashes to return; all if left out"));

static tenon_result store_cas_list(tenon_call *call, const struct store_state *state,
                                   const struct cas_list_args *args) {
    const store_job job = store_job_for(call, state);
    store_hash after;
    if (args->has_after)
        TENON_TRY(call, store_hash_argument("after", args->after, &after), store_explain);

    TENON_TRY(call, store_begin(&job, STORE_READ), store_explain);
    sqlite3_stmt *query =
        SQL_QUERY(&job.store->sql, "SELECT hash FROM blobs WHERE hash > ? ORDER BY hash LIMIT ?",
                  args->has_after ? sql_hash(&after) : sql_bytes(tenon_string_of("")),
                  sql_number(store_line_limit(call, args->limit)));
    store_hashes hashes;
    TENON_TRY(call, store_end(&job, store_collect(&job, query, &hashes)), store_explain);
    return store_show_hashes(
        call, hashes,
        "Ask for pages: pass a 'limit', at 53 bytes a hash, and each page's last line as "
        "'after' for the next.");
}

TENON_EXTERN_TOOL(store_cas_list, (reads, uses(store_state), takes(cas_list_args)),
    "Lists the hashes of all stored blobs, one a line, in ascending order. To look for something "
    "by name, use evo_list.",
    .key = "cas_list", .title = "List blobs");
