#include "checkpoint.h"

enum {
    LONG_LOG = 1000, /* pages, as SQLite has it */
    WRITE_LOCK = 0,  /* its place among the locks of the log's index, by the WAL file format */
};

/* The lock is taken by hand: a FULL checkpoint that finds it busy goes on without it. */
static bool set_write_lock(sqlite3_file *file, int action) {
    return file->pMethods->xShmLock(file, WRITE_LOCK, 1, action | SQLITE_SHM_EXCLUSIVE) ==
           SQLITE_OK;
}

int store_checkpoint(sqlite3 *db) {
    sqlite3_file *file;
    if (sqlite_api.file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK ||
        !set_write_lock(file, SQLITE_SHM_LOCK))
        return SQLITE_BUSY;
    int logged, moved;
    int code = sqlite_api.wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_PASSIVE, &logged, &moved);
    set_write_lock(file, SQLITE_SHM_UNLOCK);
    return code == SQLITE_OK && moved < logged ? SQLITE_BUSY : code;
}

/* The commit stands whatever happens here, and the next one, in any process, tries again. */
static int after_commit(void *unused, sqlite3 *db, const char *name, int pages) {
    (void)unused, (void)name;
    if (pages >= LONG_LOG)
        store_checkpoint(db);
    return SQLITE_OK;
}

void store_guard_checkpoints(sqlite3 *db) {
    sqlite_api.wal_hook(db, after_commit, NULL);
}
