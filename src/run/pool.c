#include "run/pool.h"

#include <errno.h>

#include "os/guest.h"
#include "os/system.h"

static void serve_tasks(void *argument);

static void handle_events(void *argument) {
    tenon_pool *pool = argument;
    struct link events;
    list_init(&events);
    uv_mutex_lock(&pool->lock);
    LIST_EACH(link, &pool->events) {
        list_remove(link);
        list_append(&events, link);
    }
    uv_mutex_unlock(&pool->lock);

    LIST_EACH(link, &events) {
        list_remove(link);
        tenon_event *event = ITEM_OF(link, tenon_event, link);
        event->handle(event);
    }
}

int tenon_pool_open(tenon_pool *pool, uv_loop_t *loop, size_t stack) {
    *pool =
        (tenon_pool){.wakeup = tenon_wakeup_create_on(loop, handle_events, pool), .stack = stack};
    if (!pool->wakeup)
        return errno;
    list_init(&pool->tasks);
    list_init(&pool->events);
    int error = -uv_mutex_init(&pool->lock);
    if (!error && (error = -uv_cond_init(&pool->wanted)))
        uv_mutex_destroy(&pool->lock);
    if (error)
        tenon_wakeup_free(pool->wakeup);
    return error;
}

static bool start_thread(tenon_pool *pool) {
    uv_thread_t thread;
    pool->threads.failed = false; /* memory that was lacking before may be there now */
    bool started = tenon_buffer_reserve(&pool->threads, sizeof thread) &&
                   tenon_system_start_worker(&thread, pool->stack, serve_tasks, pool);
    if (started)
        tenon_buffer_append(&pool->threads, &thread, sizeof thread);
    return started;
}

/* Called with the lock, which it releases. One worker is woken at a time, and wakes the next
 * if tasks remain: so a burst of short tasks is done by few threads, and slow ones each get one. */
static void wake_worker_and_unlock(tenon_pool *pool) {
    bool needed = !pool->worker_is_coming && !list_is_empty(&pool->tasks),
         wake = needed && pool->idle;
    if (needed)
        pool->worker_is_coming = wake || start_thread(pool);
    uv_mutex_unlock(&pool->lock);
    if (wake)
        uv_cond_signal(&pool->wanted);
}

static void serve_tasks(void *argument) {
    tenon_pool *pool = argument;
    uv_mutex_lock(&pool->lock);
    pool->worker_is_coming = false;
    while (!pool->closing) {
        if (list_is_empty(&pool->tasks)) {
            pool->idle++;
            uv_cond_wait(&pool->wanted, &pool->lock);
            pool->idle--;
            pool->worker_is_coming = false;
            continue;
        }
        tenon_task *task = ITEM_OF(pool->tasks.next, tenon_task, end.link);
        list_remove(&task->end.link);
        wake_worker_and_unlock(pool);
        task->work(task);
        tenon_pool_post(pool, &task->end);
        uv_mutex_lock(&pool->lock);
    }
    uv_mutex_unlock(&pool->lock);
}

bool tenon_pool_submit(tenon_pool *pool, tenon_task *task) {
    uv_mutex_lock(&pool->lock);
    if (!pool->threads.size) {
        if (!tenon_is_guest)
            tenon_system_allow_enough_files();
        pool->worker_is_coming = start_thread(pool);
    }
    bool has_thread = pool->threads.size > 0;
    if (has_thread)
        list_append(&pool->tasks, &task->end.link);
    wake_worker_and_unlock(pool);
    return has_thread;
}

void tenon_pool_wake(tenon_pool *pool) {
    tenon_wakeup_send(pool->wakeup);
    if (pool->on_wake)
        pool->on_wake(pool);
}

void tenon_pool_post(tenon_pool *pool, tenon_event *event) {
    pool->posts_under_way++;
    uv_mutex_lock(&pool->lock);
    bool first = list_is_empty(&pool->events);
    list_append(&pool->events, &event->link);
    uv_mutex_unlock(&pool->lock);
    if (first)
        tenon_pool_wake(pool);
    pool->posts_under_way--;
}

void tenon_pool_close(tenon_pool *pool) {
    uv_mutex_lock(&pool->lock);
    pool->closing = true;
    uv_cond_broadcast(&pool->wanted);
    uv_mutex_unlock(&pool->lock);

    uv_thread_t *threads = (void *)pool->threads.data;
    for (size_t i = 0; i < pool->threads.size / sizeof *threads; i++)
        uv_thread_join(&threads[i]);
    /* A thread that is not the pool's may still be waking the loop for an event long handled. */
    while (pool->posts_under_way)
        uv_sleep(1);
    tenon_buffer_free(&pool->threads);
    uv_cond_destroy(&pool->wanted);
    uv_mutex_destroy(&pool->lock);
    tenon_wakeup_free(pool->wakeup);
}
