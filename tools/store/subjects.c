/* subjects.c - reading subjects, their heads and their revisions. */
#include "canonical.h"
#include "tables.h"

store_error store_heads(store_job job, tenon_string subject, store_hashes *heads) {
    STORE_TRY(store_begin(&job, STORE_READ));
    return store_end(&job, store_load_heads(&job, subject, heads));
}

static store_error write_names(const store_job *job, bool archived, store_page page) {
    store_sql *sql = &job->store->sql;
    tenon_buffer *out = job->memory;
    /* Names are blobs, and in SQLite any number sorts before them all, the empty one included. */
    sqlite3_stmt *query = SQL_QUERY(
        sql, "SELECT name FROM subjects WHERE archived = ? AND name > ? ORDER BY name LIMIT ?",
        sql_number(archived), page.after.data ? sql_bytes(page.after) : sql_number(0),
        sql_number(page.limit ? page.limit : INT64_MAX));

    tenon_buffer_putc(out, '[');
    for (size_t i = 0; out->size <= job->room && store_sql_next(sql, query); i++) {
        tenon_buffer_puts(out, i ? "," : "");
        store_write_string(out, store_sql_bytes(sql, query));
    }
    tenon_buffer_putc(out, ']');
    return STORE_FINE;
}

static store_error text_in(tenon_buffer *memory, tenon_string *text) {
    *text = tenon_buffer_string(memory);
    return store_appended(memory);
}

store_error store_subjects(store_job job, bool archived, store_page page, tenon_string *names) {
    STORE_TRY(store_begin(&job, STORE_READ));
    STORE_TRY(store_end(&job, write_names(&job, archived, page)));
    return text_in(job.memory, names);
}

static store_error write_summary(const store_job *job, tenon_string reference) {
    store_hash hash;
    store_revision revision;
    STORE_TRY(store_load_revision(job, "hash", reference, &hash, &revision));
    store_write_summary(job->memory, &revision);
    store_revision_free(&revision);
    return STORE_FINE;
}

store_error store_describe(store_job job, tenon_string hash, tenon_string *summary) {
    STORE_TRY(store_hash_argument("hash", hash, &(store_hash){0}));
    STORE_TRY(store_begin(&job, STORE_READ));
    STORE_TRY(store_end(&job, write_summary(&job, hash)));
    return text_in(job.memory, summary);
}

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

store_error store_history(store_job job, tenon_string start, int64_t limit, store_hashes *steps) {
    STORE_TRY(store_hash_argument("start", start, &(store_hash){0}));
    STORE_TRY(store_begin(&job, STORE_READ));
    STORE_TRY(store_end(&job, walk(&job, start, store_line_limit(&job, limit))));
    return store_hashes_in(job.memory, steps);
}
