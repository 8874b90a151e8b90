#include "sql.h"

#include <assert.h>

bool store_sql_note(store_sql *sql, int code) {
    if (!sql->failure && code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        sql->failure = code & 0xff;
        bool from_system = sql->failure == SQLITE_IOERR || sql->failure == SQLITE_CANTOPEN;
        sql->cause = from_system ? sqlite_api.system_errno(sql->db) : 0;
    }
    return !sql->failure;
}

bool store_sql_forgive_damage(store_sql *sql) {
    bool damaged = sql->failure == SQLITE_CORRUPT;
    if (damaged)
        sql->failure = SQLITE_OK;
    return damaged;
}

static sqlite3_stmt *prepare(store_sql *sql, const char *text) {
    for (size_t i = 0; i < sql->prepared_count; i++)
        if (sql->prepared[i].text == text)
            return sql->prepared[i].statement;

    assert(sql->prepared_count < TENON_COUNT(sql->prepared));
    sqlite3_stmt *statement;
    if (!store_sql_note(sql, sqlite_api.prepare_v2(sql->db, text, -1, &statement, NULL)))
        return NULL;
    sql->prepared[sql->prepared_count++] = (struct store_prepared){text, statement};
    return statement;
}

static int bind_value(sqlite3_stmt *query, int place, store_value value) {
    if (!value.bytes)
        return sqlite_api.bind_int64(query, place, value.number);
    return sqlite_api.bind_blob64(query, place, value.bytes, (uint64_t)value.number, SQLITE_STATIC);
}

sqlite3_stmt *store_sql_query(store_sql *sql, const char *text, const store_value *values) {
    sqlite3_stmt *query = sql->db && !sql->failure ? prepare(sql, text) : NULL;
    if (!query)
        return NULL;
    sqlite_api.reset(query); /* its result repeats that of the last step, which was noted */
    for (int i = 0; values && i < sqlite_api.bind_parameter_count(query); i++)
        store_sql_note(sql, bind_value(query, i + 1, values[i]));
    return query;
}

bool store_sql_next(store_sql *sql, sqlite3_stmt *query) {
    if (!query || sql->failure)
        return false;
    int code = sqlite_api.step(query);
    store_sql_note(sql, code);
    return code == SQLITE_ROW;
}

sqlite3_stmt *store_sql_run(store_sql *sql, const char *text, const store_value *values) {
    sqlite3_stmt *query = store_sql_query(sql, text, values);
    return store_sql_next(sql, query) ? query : NULL;
}

int64_t store_sql_number(store_sql *sql, const char *text) {
    sqlite3_stmt *row = store_sql_run(sql, text, NULL);
    return row ? sqlite_api.column_int64(row, 0) : 0;
}

tenon_string store_sql_bytes(store_sql *sql, sqlite3_stmt *row) {
    const char *bytes = sqlite_api.column_blob(row, 0);
    if (bytes)
        return (tenon_string){bytes, (size_t)sqlite_api.column_bytes(row, 0)};
    if (sqlite_api.errcode(sql->db) == SQLITE_NOMEM)
        store_sql_note(sql, SQLITE_NOMEM);
    return tenon_string_of("");
}

store_hash store_sql_hash(store_sql *sql, sqlite3_stmt *row) {
    store_hash hash = {0};
    tenon_string bytes = store_sql_bytes(sql, row);
    if (bytes.size == sizeof hash.bytes)
        memcpy(hash.bytes, bytes.data, bytes.size);
    else
        store_sql_note(sql, SQLITE_CORRUPT);
    return hash;
}

void store_sql_script(store_sql *sql, const char *text) {
    if (sql->db && !sql->failure)
        store_sql_note(sql, sqlite_api.exec(sql->db, text, NULL, NULL, NULL));
}

static bool in_transaction(const store_sql *sql) {
    return sql->db && !sqlite_api.get_autocommit(sql->db);
}

void store_sql_finish(store_sql *sql, bool commit) {
    for (size_t i = 0; i < sql->prepared_count; i++)
        sqlite_api.reset(sql->prepared[i].statement);
    if (commit && in_transaction(sql))
        store_sql_run(sql, "COMMIT", NULL);
    /* Closing rolls back too, and needs no memory. */
    if (in_transaction(sql) && sqlite_api.exec(sql->db, "ROLLBACK", NULL, NULL, NULL) != SQLITE_OK)
        store_sql_close(sql);
}

void store_sql_close(store_sql *sql) {
    while (sql->prepared_count)
        sqlite_api.finalize(sql->prepared[--sql->prepared_count].statement);
    if (sql->db) /* else SQLite may never have been loaded */
        sqlite_api.close(sql->db);
    sql->db = NULL;
}
