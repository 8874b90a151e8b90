#include "idle.h"

#include "checkpoint.h"

enum { PAUSE_NS = 50 * 1000 * 1000, LONGEST_PAUSE_NS = 16 * PAUSE_NS };

/* A busy log is tried again. After any other failure the log still holds the writes, and the next
 * write or the close has another try. */
static void checkpoint_in_pauses(void *context) {
    store_idle *idle = context;
    uv_mutex_lock(idle->lock);
    for (uint64_t pause = PAUSE_NS; !idle->stopping;) {
        uint64_t writes = idle->writes;
        if (!idle->due)
            uv_cond_wait(&idle->wakeup, idle->lock);
        else if (uv_cond_timedwait(&idle->wakeup, idle->lock, pause) != UV_ETIMEDOUT)
            continue;

        if (idle->writes != writes) {
            pause = PAUSE_NS;
        } else if (idle->due) {
            idle->due = idle->sql->db && store_checkpoint(idle->sql->db) == SQLITE_BUSY;
            pause = pause < LONGEST_PAUSE_NS ? 2 * pause : pause;
        }
    }
    uv_mutex_unlock(idle->lock);
}

static bool start(store_idle *idle) {
    if (uv_cond_init(&idle->wakeup))
        return false;
    idle->started = !uv_thread_create(&idle->thread, checkpoint_in_pauses, idle);
    if (!idle->started)
        uv_cond_destroy(&idle->wakeup);
    return idle->started;
}

void store_idle_note_write(store_idle *idle) {
    if (!idle->started && !start(idle)) {
        store_checkpoint(idle->sql->db);
        return;
    }
    if (!idle->due)
        uv_cond_signal(&idle->wakeup);
    idle->due = true;
    idle->writes++;
}

void store_idle_stop(store_idle *idle) {
    if (!idle->started)
        return;
    uv_mutex_lock(idle->lock);
    idle->stopping = true;
    uv_cond_signal(&idle->wakeup);
    uv_mutex_unlock(idle->lock);
    uv_thread_join(&idle->thread);
    uv_cond_destroy(&idle->wakeup);
}
