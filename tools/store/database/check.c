/* check.c - finding every fault in a store, and changing nothing. */
#include "format.h"
#include "show.h"
#include "tables.h"

struct check {
    store_sql *sql;
    store_tally *tally;
    bool index_is_partial;
};

/* SQLite may put several faults in a row of its report, one a line. */
static void report_damage(const store_job *job, store_tally *tally) {
    store_sql *sql = &job->store->sql;
    sqlite3_stmt *query = store_sql_query(sql, "PRAGMA main.integrity_check", NULL);
    while (store_sql_next(sql, query)) {
        tenon_string rest = store_sql_bytes(sql, query);
        while (rest.size && !tenon_string_is(rest, "ok")) {
            const char *end = memchr(rest.data, '\n', rest.size);
            tenon_string line = {rest.data, end ? (size_t)(end - rest.data) : rest.size};
            if (!tenon_string_is(line, "*** in database main ***"))
                store_report(job->call, tally,
                             STORE_ERROR(STORE_DAMAGED, .path = job->store->path, .text = line));
            rest = end ? (tenon_string){end + 1, rest.size - line.size - 1} : (tenon_string){0};
        }
    }
}

/* Once a transaction has met a damaged page, SQLite lets it write nothing, even in memory. */
static store_error index_again(void *context, const store_hash *hash, tenon_string bytes) {
    struct check *check = context;
    check->tally->done++;
    store_error error = store_index(check->sql, hash, bytes);
    check->index_is_partial |= store_sql_forgive_damage(check->sql);
    return error;
}

/* All that one schema's index says, as rows that do not depend on the numbering of subjects. */
#define FACTS(schema)                                                                              \
    "SELECT name, archived, NULL FROM " schema ".subjects UNION ALL "                              \
    "SELECT name, h.archived, hash FROM " schema ".heads h "                                       \
    "LEFT JOIN " schema ".subjects ON id = subject UNION ALL "                                     \
    "SELECT name, NULL, hash FROM " schema ".parents "                                             \
    "LEFT JOIN " schema ".subjects ON id = subject"

static void report_wrong_heads(const store_job *job, store_tally *tally) {
    store_sql *sql = &job->store->sql;
    const char *text = "WITH kept AS (" FACTS("main") "), due AS (" FACTS(
        "temp") ")"
                "SELECT name FROM (SELECT * FROM kept EXCEPT SELECT * FROM due) UNION "
                "SELECT name FROM (SELECT * FROM due EXCEPT SELECT * FROM kept)";
    sqlite3_stmt *query = store_sql_query(sql, text, NULL);
    while (store_sql_next(sql, query))
        store_report(job->call, tally,
                     STORE_ERROR(STORE_WRONG_HEADS, .text = store_sql_bytes(sql, query)));
}

/* Temporary tables hide those of the same name in the file, so the code that made the index makes
 * it again, in memory. */
static store_error examine(const store_job *job, store_tally *tally) {
    store_sql *sql = &job->store->sql;
    store_sql_script(sql, STORE_INDEX_TABLES("temp"));
    if (sql->failure)
        return STORE_FINE; /* the end of the transaction tells of it */
    report_damage(job, tally);
    store_survive_damage(job, tally);

    struct check check = {sql, .tally = tally};
    STORE_TRY(store_each_blob(job, tally, index_again, &check));
    if (!check.index_is_partial)
        report_wrong_heads(job, tally);
    store_survive_damage(job, tally);
    return STORE_FINE;
}

static tenon_result store_check(tenon_call *call, const struct store_state *state) {
    const store_job job = store_job_for(call, state);
    store_tally tally = {0};
    TENON_TRY(call, store_begin(&job, STORE_INSPECT), store_explain);
    TENON_TRY(call, store_end(&job, examine(&job, &tally)), store_explain);
    return tenon_text(call, "%s sound, %s", store_counted(call, tally.done, "blob"),
                      store_counted(call, tally.problems, "problem"));
}

TENON_EXTERN_TOOL(store_check, (reads, uses(store_state)), "Look for damage in the store",
    .key = "check");
