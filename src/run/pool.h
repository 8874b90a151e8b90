/* pool.h - worker threads, started only when a task finds none free.
 *
 * They are tenon's own because a hung task in libuv's pool would block the exit. Tasks start in the
 * order submitted. What a task posts, and then its end, come back to the loop through one queue, in
 * order.
 */
#ifndef TENON_RUN_POOL_H
#define TENON_RUN_POOL_H

#include <stdatomic.h>

#include "base/list.h"
#include "os/wakeup.h"

/* Something for the loop to do. */
typedef struct tenon_event {
    struct link link;
    void (*handle)(struct tenon_event *event);
} tenon_event;

typedef struct tenon_task {
    tenon_event end; /* its link also holds the task's place in the queue */
    void (*work)(struct tenon_task *task);
} tenon_task;

typedef struct tenon_pool {
    tenon_wakeup *wakeup;                     /* of the loop */
    void (*on_wake)(struct tenon_pool *pool); /* for a loop that waits elsewhere; or NULL */
    size_t stack;                             /* of each thread, in bytes */
    atomic_size_t posts_under_way;
    uv_mutex_t lock; /* guards all below, and is never held while a task works */
    uv_cond_t wanted;
    struct link tasks, events;
    tenon_buffer threads;
    size_t idle;
    bool worker_is_coming, closing;
} tenon_pool;

/* Returns an errno, or 0. */
int tenon_pool_open(tenon_pool *pool, uv_loop_t *loop, size_t stack);

/* Returns false if there is no thread and none can be started. */
bool tenon_pool_submit(tenon_pool *pool, tenon_task *task);

/* Has the loop take a turn. From any thread. */
void tenon_pool_wake(tenon_pool *pool);

/* From any thread. */
void tenon_pool_post(tenon_pool *pool, tenon_event *event);

/* Only once the end of every task, and every other event, has been handled. */
void tenon_pool_close(tenon_pool *pool);

#endif
