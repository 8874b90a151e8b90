/* pool.h - worker threads, started only when a task finds none free.
 *
 * They are tenon's own because a hung task in libuv's pool would block the exit. Tasks start in the
 * order submitted. What a task posts, and then its end, come back to the loop by one road, in
 * order.
 */
#ifndef TENON_RUN_POOL_H
#define TENON_RUN_POOL_H

#include <tenon/tenon.h>

#include "base/bell.h"
#include "base/list.h"

/* Something for the loop to do. */
typedef struct tenon_letter {
    struct link link;
    void (*deliver)(struct tenon_letter *letter);
} tenon_letter;

typedef struct tenon_task {
    tenon_letter end; /* its link also holds the task's place in the queue */
    void (*work)(struct tenon_task *task);
} tenon_task;

typedef struct tenon_pool {
    const struct bell *bell; /* wakes the loop */
    uv_mutex_t lock;         /* guards all below, and is never held while a task works */
    uv_cond_t wanted;
    struct link tasks, letters;
    tenon_buffer threads;
    size_t idle;
    bool recruiting, closing;
} tenon_pool;

bool tenon_pool_open(tenon_pool *pool, const struct bell *bell);

/* Returns false if there is no thread and none can be started. */
bool tenon_pool_submit(tenon_pool *pool, tenon_task *task);

/* From a task. */
void tenon_pool_post(tenon_pool *pool, tenon_letter *letter);

/* On the loop, after the bell. */
void tenon_pool_deliver(tenon_pool *pool);

/* Only once the end of every task has been delivered. */
void tenon_pool_close(tenon_pool *pool);

#endif
