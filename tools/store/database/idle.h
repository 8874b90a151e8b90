/* idle.h - a checkpoint once writes pause, so that a copy of the file alone holds them all.
 *
 * One after each write would treble the syncs. So a thread, which the first write starts, waits for
 * a pause. While the file is up to date it sleeps, and never wakes by itself.
 */
#ifndef STORE_IDLE_H
#define STORE_IDLE_H

#include "sql.h"

#include <uv.h>

typedef struct store_idle {
    store_sql *sql;
    uv_mutex_t *lock; /* the connection's; guards the rest */
    uv_cond_t wakeup;
    uv_thread_t thread;
    bool started, stopping;
    bool due;        /* the log has what the file lacks; cleared if the connection closes */
    uint64_t writes; /* how many there have been */
} store_idle;

/* Notes a write to the log. The lock is held, and the transaction has ended. */
void store_idle_note_write(store_idle *idle);

/* Ends the thread. The lock is not held. */
void store_idle_stop(store_idle *idle);

#endif
