#include "connection.h"

#include "checkpoint.h"
#include "format.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct store *store_create(const char *path, bool read_only) {
    struct store *store = malloc(sizeof *store);
    if (!store)
        return NULL;
    *store = (struct store){path, read_only, .idle = {&store->sql, .lock = &store->turn}};
    if (!uv_mutex_init(&store->turn))
        return store;
    free(store);
    return NULL;
}

static void forget_contents(struct store *store) {
    for (size_t i = 0; i < TENON_COUNT(store->cached); i++) {
        tenon_buffer_free(&store->cached[i].bytes);
        store->cached[i] = (struct store_cached){0};
    }
}

/* -1 if there is none. */
static int64_t log_size(sqlite3 *db) {
    const char *path = sqlite_api.db_filename(db, "main");
    tenon_file_info log;
    return path && *path && !tenon_path_describe(sqlite_api.filename_wal(path), &log) ? log.size
                                                                                      : -1;
}

/* The last connection to close moves the log into the file and deletes it. That is a change to the
 * file, unless the log is empty. SQLite does neither for a file that was moved away, which would
 * then lack its latest writes; should that fail here, there is no call left to tell. */
static void disconnect(struct store *store) {
    sqlite3 *db = store->sql.db;
    if (db && store->may_checkpoint && tenon_path_describe(store->path, &(tenon_file_info){0}))
        sqlite_api.wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_FULL, NULL, NULL);
    else if (db && (store->may_checkpoint || !log_size(db)))
        sqlite_api.db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    store_sql_close(&store->sql);
    store->recognized = store->in_wal_mode = store->may_checkpoint = store->idle.due = false;
    forget_contents(store);
}

void store_free(struct store *store) {
    if (store) {
        store_idle_stop(&store->idle);
        disconnect(store);
        uv_mutex_destroy(&store->turn);
        free(store);
    }
}

static store_error unusable(const struct store *store, const char *what, int cause) {
    return STORE_ERROR(STORE_UNUSABLE, .path = store->path, .text = tenon_string_of(what),
                       .cause = cause);
}

store_error store_damaged(const struct store *store) {
    return STORE_ERROR(STORE_DAMAGED, .path = store->path,
                       .text = tenon_string_of(sqlite_api.errstr(SQLITE_CORRUPT)));
}

static store_error sql_error(const struct store *store) {
    int code = store->sql.failure;
    switch (code) {
    case SQLITE_OK: return STORE_FINE;
    case SQLITE_NOMEM: return STORE_ERROR(STORE_NO_MEMORY);
    case SQLITE_NOTADB: return STORE_ERROR(STORE_FOREIGN, .path = store->path);
    case SQLITE_ERROR: /* the statements are right, so the tables are not */
    case SQLITE_CORRUPT: return store_damaged(store);
    default: return unusable(store, sqlite_api.errstr(code), store->sql.cause);
    }
}

struct marks {
    int64_t application_id, version;
    bool has_tables;
};

/* Passes a store, and a database that can become one. */
static store_error check_marks(const struct store *store, struct marks marks) {
    bool ours = marks.application_id == STORE_APPLICATION_ID;
    bool blank = !marks.application_id && !marks.has_tables;
    if (ours && marks.version > STORE_VERSION)
        return STORE_ERROR(STORE_TOO_NEW, .path = store->path);
    if (ours ? marks.version == STORE_VERSION : blank && marks.version <= STORE_VERSION)
        return STORE_FINE;
    return STORE_ERROR(STORE_FOREIGN, .path = store->path);
}

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Checks the header before any statement runs, since even a read may have SQLite play
 * back another program's journal, and it takes a file of one byte for an empty one. This borrows
 * SQLite's descriptor: closing one of our own would drop the process's locks. */
static store_error check_header(struct store *store) {
    enum { VERSION_AT = 60, ID_AT = 68, PAGE_TYPE_AT = 100, CELL_COUNT_AT = 103, LEAF_PAGE = 13 };
    uint8_t header[CELL_COUNT_AT + 2] = {0};
    sqlite3_file *file;
    int code = sqlite_api.file_control(store->sql.db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (code == SQLITE_OK)
        code = file->pMethods->xRead(file, header, sizeof header, 0);
    if (code == SQLITE_IOERR_SHORT_READ || (!code && memcmp(header, "SQLite format 3", 16)))
        code = SQLITE_NOTADB;
    if (!store_sql_note(&store->sql, code))
        return sql_error(store);

    bool has_tables =
        header[PAGE_TYPE_AT] != LEAF_PAGE || header[CELL_COUNT_AT] || header[CELL_COUNT_AT + 1];
    return check_marks(store, (struct marks){big_endian(header + ID_AT),
                                             big_endian(header + VERSION_AT), has_tables});
}

static store_error open_connection(struct store *store) {
    store_sql *sql = &store->sql;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!store_sql_note(sql, sqlite_api.open_v2(store->path, &sql->db, flags, NULL))) {
        store_sql_close(sql);
        return sql_error(store);
    }
    sqlite_api.db_config(sql->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite_api.db_config(sql->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    store_guard_checkpoints(sql->db);
    store->recognized = store->in_wal_mode = false;
    if (store->file.size)
        STORE_TRY(check_header(store));
    store_sql_script(sql, "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                          "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216;");
    return sql_error(store);
}

/* A file that another process has just made is not opened: closing it would drop our locks. */
static int make_file(const char *path, tenon_file_info *info) {
    char folder[TENON_PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') + 1 - path), path);
    tenon_file file = TENON_NO_FILE;
    int error = tenon_path_make_folders(folder);
    if (!error)
        error =
            tenon_path_open(path, TENON_OPEN_WRITE | TENON_OPEN_NEW | TENON_OPEN_PRIVATE, &file);
    tenon_file_close(&file);
    return error && error != EEXIST ? error : tenon_path_describe(path, info);
}

/* Leaves the connection open on the file that is at the path now, or closed if there is none.
 * Writes to a file that has been deleted or replaced would be answered, and lost. */
static store_error find_file(struct store *store, bool make) {
    tenon_file_info now;
    int error = tenon_path_describe(store->path, &now);
    if (error && error != ENOENT)
        return unusable(store, "cannot reach it", error);
    if (error || !tenon_file_id_equal(now.id, store->file.id))
        disconnect(store);
    if (error && !make)
        return STORE_FINE;
    if (error)
        error = make_file(store->path, &now);
    if (error)
        return unusable(store, "cannot make it", error);
    if (now.type != TENON_FILE_REGULAR)
        return STORE_ERROR(STORE_FOREIGN, .path = store->path);

    bool touched = !tenon_file_is_unchanged(&store->file, &now);
    store->file = now;
    if (!store->sql.db)
        return open_connection(store);
    if (touched) { /* perhaps not through SQLite, which would go on trusting its cache */
        store->recognized = false;
        sqlite_api.db_release_memory(store->sql.db);
    }
    return STORE_FINE;
}

/* Takes the transaction's snapshot, and sets `recognized` unless the database is blank. */
static store_error recognize(struct store *store) {
    store_sql *sql = &store->sql;
    int64_t data_version = store_sql_number(sql, "PRAGMA data_version");
    if (store->recognized && data_version == store->data_version)
        return sql_error(store);

    forget_contents(store);
    struct marks marks = {store_sql_number(sql, "PRAGMA application_id"),
                          store_sql_number(sql, "PRAGMA user_version"),
                          store_sql_number(sql, "SELECT count(*) FROM sqlite_schema")};
    STORE_TRY(sql_error(store));
    STORE_TRY(check_marks(store, marks));
    store->recognized = marks.application_id;
    store->data_version = data_version;
    return STORE_FINE;
}

/* A store that is deleted under a running server leaves the index of its log behind, and SQLite
 * would use that for the new file. None can belong to a file that is empty, as the lock keeps it.
 */
static void drop_stale_log_index(store_sql *sql) {
    store_sql_script(sql, "BEGIN");
    if (!store_sql_number(sql, "PRAGMA page_count") && !sql->failure) {
        char path[TENON_PATH_MAX]; /* SQLite's own limit is lower */
        (void)snprintf(path, sizeof path, "%s-shm", sqlite_api.db_filename(sql->db, "main"));
        sqlite3_vfs *system = sqlite_api.vfs_find(NULL);
        system->xDelete(system, path, false); /* there is seldom one */
    }
    store_sql_finish(sql, true);
}

static store_error try_begin(struct store *store, enum store_access access) {
    store_sql *sql = &store->sql;
    sql->failure = SQLITE_OK;
    STORE_TRY(find_file(store, access == STORE_WRITE));
    if (access == STORE_WRITE && !store->file.size)
        drop_stale_log_index(sql);
    if (access == STORE_WRITE && !store->in_wal_mode)
        store_sql_script(sql, "PRAGMA journal_mode = WAL");
    store_sql_run(sql, access == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
    STORE_TRY(recognize(store));

    if (access == STORE_WRITE) {
        store->in_wal_mode = true;
        forget_contents(store);
        if (!store->recognized)
            store_sql_script(sql, STORE_SCHEMA);
    } else if (!store->recognized) {
        disconnect(store);
        return STORE_FINE;
    }
    if (access != STORE_INSPECT && !store->read_only) {
        /* The first read may find the log of a server that was killed. */
        store->uses_log = access == STORE_WRITE ? log_size(sql->db) >= 0
                                                : !store->may_checkpoint && log_size(sql->db) > 0;
        store->may_checkpoint = true;
    }
    return sql_error(store);
}

/* SQLite's busy handler is not called in every case, the race to enter WAL mode among them, so
 * this starts over instead. Nothing after the start of a transaction has to wait. */
static store_error begin_when_free(const store_job *job) {
    enum { FIRST_PAUSE_US = 50, LONGEST_PAUSE_US = 2000 };
    sqlite3_vfs *system = sqlite_api.vfs_find(NULL);
    struct store *store = job->store;
    for (int pause = FIRST_PAUSE_US;; pause += pause < LONGEST_PAUSE_US ? pause / 2 : 0) {
        store_error error = try_begin(store, store->access);
        if (!error.fault)
            return error;

        bool busy = store->sql.failure == SQLITE_BUSY || store->sql.failure == SQLITE_PROTOCOL;
        store_sql_finish(&store->sql, false);
        if (!busy)
            store->may_checkpoint = false;
        if (!busy || !store->recognized)
            disconnect(store);
        if (!busy)
            return error;
        if (tenon_should_stop(job->call))
            return STORE_ERROR(STORE_STOPPED);
        system->xSleep(system, pause);
    }
}

static store_error load_sqlite(const store_job *job) {
    tenon_error error;
    if (sqlite_load(&error))
        return STORE_FINE;
    tenon_buffer_puts(job->memory, error.message);
    return STORE_ERROR(STORE_NO_SQLITE, .text = tenon_buffer_string(job->memory));
}

store_error store_begin(const store_job *job, enum store_access access) {
    struct store *store = job->store;
    if (!store->path)
        return STORE_ERROR(STORE_NO_PLACE);
    if (store->read_only && access == STORE_WRITE)
        return STORE_ERROR(STORE_READ_ONLY);
    STORE_TRY(load_sqlite(job));

    uv_mutex_lock(&store->turn);
    store->access = access;
    store->uses_log = false;
    store_error error = begin_when_free(job);
    if (error.fault)
        uv_mutex_unlock(&store->turn);
    return error;
}

store_error store_end(const store_job *job, store_error outcome) {
    struct store *store = job->store;
    if (!outcome.fault && tenon_should_stop(job->call))
        outcome = STORE_ERROR(STORE_STOPPED);
    store_sql_finish(&store->sql, !outcome.fault && store->access != STORE_INSPECT);
    if (store->sql.failure)
        outcome = sql_error(store);
    if (store->sql.failure == SQLITE_READONLY) /* SQLite settles for that after a passing fault */
        disconnect(store);
    if (store->uses_log && store->sql.db)
        store_idle_note_write(&store->idle);
    uv_mutex_unlock(&store->turn);
    return outcome;
}
