/* evo_list.c - listing subjects. */
#include "content/canonical.h"
#include "database/tables.h"
#include "show.h"

TENON_STRUCT(evo_list_args,
    defaulted(archived, boolean, false, "List the archived subjects instead of the active ones"),
    optional(after, string, "List only the subjects after this one: the last of the page before"),
    optional(limit, integer_in(1, INT64_MAX), "The most subjects to return; all if left out"));

static store_error write_names(const store_job *job, const struct evo_list_args *args) {
    store_sql *sql = &job->store->sql;
    tenon_buffer *out = job->memory;
    /* Names are blobs, and in SQLite any number sorts before them all, the empty one included. */
    sqlite3_stmt *query = SQL_QUERY(
        sql, "SELECT name FROM subjects WHERE archived = ? AND name > ? ORDER BY name LIMIT ?",
        sql_number(args->archived), args->has_after ? sql_bytes(args->after) : sql_number(0),
        sql_number(args->has_limit ? args->limit : INT64_MAX));

    tenon_buffer_putc(out, '[');
    for (size_t i = 0; out->size <= tenon_max_result(job->call) && store_sql_next(sql, query);
         i++) {
        tenon_buffer_puts(out, i ? "," : "");
        store_write_string(out, store_sql_bytes(sql, query));
    }
    tenon_buffer_putc(out, ']');
    return STORE_FINE;
}

static tenon_result store_evo_list(tenon_call *call, const struct store_state *state,
                                   const struct evo_list_args *args) {
    const store_job job = store_job_for(call, state);
    TENON_TRY(call, store_begin(&job, STORE_READ), store_explain);
    TENON_TRY(call, store_end(&job, write_names(&job, args)), store_explain);
    return store_show_text(call, tenon_buffer_string(job.memory),
                           "Ask for pages: pass a 'limit', and each page's last subject as "
                           "'after' for the next.");
}

TENON_EXTERN_TOOL(store_evo_list, (reads, uses(store_state), takes(evo_list_args)),
    "Lists the subjects in the store, as a sorted JSON array: the names under which notes and "
    "documents were saved, in this or an earlier conversation. To read one, call evo_head with the "
    "subject, evo_revision with that head, and cas_get with its snapshot and content: true.",
    .key = "evo_list", .title = "List subjects");
