/* checkpoint.h - moving the log into the file, while no other process can write.
 *
 * SQLite's own checkpoints let writers go on. Before 3.51.3, a writer that starts the log over just
 * as one begins has its transaction skipped later, and so lost: the "WAL-reset bug".
 */
#ifndef STORE_CHECKPOINT_H
#define STORE_CHECKPOINT_H

#include "sqlite/sqlite.h"

/* Returns SQLITE_BUSY if another process kept all or part of the log from being moved. The
 * connection must have the log open, and be in no transaction. */
int store_checkpoint(sqlite3 *db);

/* Takes the place of the connection's automatic checkpoints. */
void store_guard_checkpoints(sqlite3 *db);

#endif
