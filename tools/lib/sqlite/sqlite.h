/* sqlite.h - SQLite, loaded by the first call that needs it. Linked in, it would slow every start.
 */
#ifndef TENON_LIB_SQLITE_H
#define TENON_LIB_SQLITE_H

#include <sqlite3.h>
#include <tenon/tenon.h>

#define LIBSQLITE_OLDEST "3.33"

// clang-format off
#define LIBSQLITE_SYMBOLS(X)                                                                       \
    X(sqlite3_, libversion_number) X(sqlite3_, open_v2) X(sqlite3_, close) X(sqlite3_, db_config)  \
    X(sqlite3_, db_filename) X(sqlite3_, filename_wal) X(sqlite3_, file_control)                   \
    X(sqlite3_, db_release_memory) X(sqlite3_, exec) X(sqlite3_, get_autocommit)                   \
    X(sqlite3_, prepare_v2) X(sqlite3_, step) X(sqlite3_, reset) X(sqlite3_, finalize)             \
    X(sqlite3_, bind_parameter_count) X(sqlite3_, bind_blob64) X(sqlite3_, bind_int64)             \
    X(sqlite3_, column_blob) X(sqlite3_, column_bytes) X(sqlite3_, column_int64)                   \
    X(sqlite3_, changes) X(sqlite3_, last_insert_rowid) X(sqlite3_, wal_checkpoint_v2)             \
    X(sqlite3_, wal_hook) X(sqlite3_, errcode) X(sqlite3_, errstr) X(sqlite3_, system_errno)         \
    X(sqlite3_, vfs_find)
// clang-format on

extern struct sqlite_api { LIBSQLITE_SYMBOLS(TENON_SYMBOL) } sqlite_api;

/* Fills sqlite_api. */
bool sqlite_load(tenon_error *error);

#endif
