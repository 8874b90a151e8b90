#include "tables.h"

static int64_t subject_id(store_sql *sql, const store_revision *revision) {
    store_value name = sql_bytes(revision->subject);
    sqlite3_stmt *row = SQL_RUN(sql, "SELECT id FROM subjects WHERE name = ?", name);
    if (row)
        return sqlite_api.column_int64(row, 0);
    SQL_RUN(sql, "INSERT INTO subjects (name, archived) VALUES (?, ?)", name,
            sql_number(revision->archived));
    return sqlite_api.last_insert_rowid(sql->db);
}

/* A parent is noted whether or not it is stored, so that it is no head when it arrives. */
static void supersede(store_sql *sql, store_value subject, store_value parent) {
    SQL_RUN(sql, "INSERT OR IGNORE INTO parents VALUES (?, ?)", subject, parent);
    SQL_RUN(sql, "DELETE FROM heads WHERE subject = ?1 AND archived = 0 AND hash = ?2", subject,
            parent);
    SQL_RUN(sql, "DELETE FROM heads WHERE subject = ?1 AND archived = 1 AND hash = ?2", subject,
            parent);
}

static void index_revision(store_sql *sql, const store_hash *hash, const store_revision *revision) {
    store_value subject = sql_number(subject_id(sql, revision));
    for (size_t i = 0; i < json_array_size(revision->parents); i++) {
        store_hash parent; /* a reference that is no hash can name no blob */
        if (store_hash_parse(tenon_json_string(json_array_get(revision->parents, i)), &parent))
            supersede(sql, subject, sql_hash(&parent));
    }
    if (!SQL_RUN(sql, "SELECT 1 FROM parents WHERE subject = ? AND hash = ?", subject,
                 sql_hash(hash)))
        SQL_RUN(sql, "INSERT OR IGNORE INTO heads VALUES (?, ?, ?)", subject,
                sql_number(revision->archived), sql_hash(hash));

    bool active = SQL_RUN(sql, "SELECT 1 FROM heads WHERE subject = ? AND archived = 0", subject);
    SQL_RUN(sql, "UPDATE OR FAIL subjects SET archived = ?2 WHERE id = ?1 AND archived != ?2",
            subject, sql_number(!active));
}

store_error store_index(store_sql *sql, const store_hash *hash, tenon_string bytes) {
    store_revision revision;
    STORE_TRY(store_revision_parse(bytes, &revision));
    if (revision.document)
        index_revision(sql, hash, &revision);
    store_revision_free(&revision);
    return STORE_FINE;
}

store_error store_insert(store_sql *sql, const store_hash *hash, tenon_string bytes, bool *added) {
    SQL_RUN(sql,
            "INSERT INTO blobs VALUES (?1, ?2)"
            " ON CONFLICT (hash) DO UPDATE SET bytes = ?2 WHERE bytes IS NOT ?2",
            sql_hash(hash), sql_bytes(bytes));
    if (added)
        *added = sqlite_api.changes(sql->db);
    return store_index(sql, hash, bytes);
}

static store_error load_by(store_sql *sql, const char *text, store_value key,
                           const store_hash *hash, tenon_string *bytes) {
    bool sound_so_far = !sql->failure;
    sqlite3_stmt *row = SQL_RUN(sql, text, key);
    if (sound_so_far && store_sql_forgive_damage(sql))
        return STORE_ERROR(STORE_CORRUPT_BLOB, .hash = *hash);
    if (!row)
        return STORE_ERROR(STORE_NO_SUCH_BLOB, .hash = *hash);

    *bytes = store_sql_bytes(sql, row);
    store_hash found = store_hash_of(*bytes);
    if (store_hash_compare(&found, hash))
        return STORE_ERROR(STORE_CORRUPT_BLOB, .hash = *hash);
    return STORE_FINE;
}

store_error store_load(store_sql *sql, const store_hash *hash, tenon_string *bytes) {
    return load_by(sql, "SELECT bytes FROM blobs WHERE hash = ?", sql_hash(hash), hash, bytes);
}

store_error store_load_revision(const store_job *job, const char *argument, tenon_string reference,
                                store_hash *hash, store_revision *revision) {
    *revision = (store_revision){0};
    if (tenon_should_stop(job->call)) /* a call may read thousands */
        return STORE_ERROR(STORE_STOPPED);
    tenon_string bytes = {0};
    store_error error = {.fault = STORE_NO_SUCH_BLOB};
    if (store_hash_parse(reference, hash))
        error = store_load(&job->store->sql, hash, &bytes);
    if (error.fault == STORE_NO_SUCH_BLOB) {
        job->memory->size = 0;
        store_reference_write(job->memory, reference);
        return STORE_ERROR(STORE_NO_SUCH_REVISION, .argument = argument,
                           .text = tenon_buffer_string(job->memory));
    }
    STORE_TRY(error);
    STORE_TRY(store_revision_parse(bytes, revision));
    if (!revision->document)
        return STORE_ERROR(STORE_NOT_A_REVISION, .argument = argument, .hash = *hash);
    return STORE_FINE;
}

store_error store_collect(const store_job *job, sqlite3_stmt *query, store_hashes *hashes) {
    store_sql *sql = &job->store->sql;
    job->memory->size = 0;
    while (store_sql_next(sql, query)) {
        store_hash hash = store_sql_hash(sql, query);
        tenon_buffer_append(job->memory, &hash, sizeof hash);
    }
    return store_hashes_in(job->memory, hashes);
}

store_error store_load_heads(const store_job *job, tenon_string subject, store_hashes *heads) {
    const char *text = "SELECT hash FROM subjects JOIN heads ON subject = id WHERE name = ?"
                       " ORDER BY hash";
    return store_collect(job, SQL_QUERY(&job->store->sql, text, sql_bytes(subject)), heads);
}

void store_survive_damage(const store_job *job, store_tally *tally) {
    if (store_sql_forgive_damage(&job->store->sql))
        store_report(job->call, tally, store_damaged(job->store));
}

struct walk {
    const store_job *job;
    store_tally *tally;
    store_visitor *visit;
    void *context;
    size_t done, total;
    store_hash last;
};

/* The query gives hashes and their rowids. */
static store_error visit_rows(struct walk *walk, sqlite3_stmt *query) {
    const store_job *job = walk->job;
    store_sql *sql = &job->store->sql;
    while (store_sql_next(sql, query)) {
        store_hash hash = store_sql_hash(sql, query);
        if (sql->failure)
            break;
        walk->last = hash;
        store_value row = sql_number(sqlite_api.column_int64(query, 1));
        tenon_string bytes = {0};
        if (!load_by(sql, "SELECT bytes FROM blobs WHERE rowid = ?", row, &hash, &bytes).fault)
            STORE_TRY(walk->visit(walk->context, &hash, bytes));
        else if (!sql->failure)
            store_report(job->call, walk->tally, STORE_ERROR(STORE_CORRUPT_BLOB, .hash = hash));
        if (tenon_should_stop(job->call))
            return STORE_ERROR(STORE_STOPPED);
        tenon_progress(job->call, (double)++walk->done, (double)walk->total, NULL);
    }
    return STORE_FINE;
}

/* The index leads past a damaged page of the table, and the table past one of the index. */
store_error store_each_blob(const store_job *job, store_tally *tally, store_visitor *visit,
                            void *context) {
    store_sql *sql = &job->store->sql;
    struct walk walk = {job, tally, visit, .context = context};
    walk.total = (size_t)store_sql_number(sql, "SELECT max(rowid) FROM blobs");
    store_sql_forgive_damage(sql); /* only progress needs the total */

    const char *by_index = "SELECT hash, rowid FROM blobs ORDER BY hash";
    STORE_TRY(visit_rows(&walk, store_sql_query(sql, by_index, NULL)));
    if (sql->failure != SQLITE_CORRUPT)
        return STORE_FINE;
    store_survive_damage(job, tally);

    const char *the_rest = "SELECT hash, rowid FROM blobs NOT INDEXED WHERE hash > ?";
    store_hash reached = walk.last;
    STORE_TRY(visit_rows(&walk, SQL_QUERY(sql, the_rest, sql_hash(&reached))));
    store_survive_damage(job, tally);
    return STORE_FINE;
}
