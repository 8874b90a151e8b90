#include "run/pool.h"

#include <signal.h>
#include <sys/resource.h>

/* A quarter of the usual, so that a full pool fits under a cap on address space. */
enum { STACK_SIZE = 2 << 20 };

static void serve_tasks(void *argument);

bool tenon_pool_open(tenon_pool *pool, const struct bell *bell) {
    *pool = (tenon_pool){.bell = bell};
    list_init(&pool->tasks);
    list_init(&pool->letters);
    if (uv_mutex_init(&pool->lock) < 0)
        return false;
    if (uv_cond_init(&pool->wanted) == 0)
        return true;
    uv_mutex_destroy(&pool->lock);
    return false;
}

/* A worker leaves to the loop every signal that its own work does not cause. */
static bool start_thread(tenon_pool *pool) {
    uv_thread_t thread;
    pool->threads.failed = false; /* memory that was lacking before may be there now */
    if (!tenon_buffer_reserve(&pool->threads, sizeof thread))
        return false;
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < TENON_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_SIZE};
    bool started = uv_thread_create_ex(&thread, &options, serve_tasks, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        tenon_buffer_append(&pool->threads, &thread, sizeof thread);
    return started;
}

/* Called with the lock, which it releases. One worker is recruited at a time, and recruits the next
 * if tasks remain: so a burst of short tasks is done by few threads, and slow ones each get one. */
static void recruit_and_unlock(tenon_pool *pool) {
    bool needed = !pool->recruiting && !list_is_empty(&pool->tasks), wake = needed && pool->idle;
    if (needed)
        pool->recruiting = wake || start_thread(pool);
    uv_mutex_unlock(&pool->lock);
    if (wake)
        uv_cond_signal(&pool->wanted);
}

static void serve_tasks(void *argument) {
    tenon_pool *pool = argument;
    uv_mutex_lock(&pool->lock);
    pool->recruiting = false;
    while (!pool->closing) {
        if (list_is_empty(&pool->tasks)) {
            pool->idle++;
            uv_cond_wait(&pool->wanted, &pool->lock);
            pool->idle--;
            pool->recruiting = false;
            continue;
        }
        tenon_task *task = ITEM_OF(pool->tasks.next, tenon_task, end.link);
        list_remove(&task->end.link);
        recruit_and_unlock(pool);
        task->work(task);
        tenon_pool_post(pool, &task->end);
        uv_mutex_lock(&pool->lock);
    }
    uv_mutex_unlock(&pool->lock);
}

/* macOS allows 256, too few for a full pool of isolated calls. More than this could break a child
 * that uses select. If it is refused, the calls that lack a descriptor say so. */
static void allow_enough_descriptors(void) {
    enum { ENOUGH = 1024 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur >= ENOUGH)
        return;
    limit.rlim_cur = limit.rlim_max < ENOUGH ? limit.rlim_max : ENOUGH;
    setrlimit(RLIMIT_NOFILE, &limit);
}

bool tenon_pool_submit(tenon_pool *pool, tenon_task *task) {
    uv_mutex_lock(&pool->lock);
    if (!pool->threads.size) {
        allow_enough_descriptors();
        pool->recruiting = start_thread(pool);
    }
    bool has_thread = pool->threads.size > 0;
    if (has_thread)
        list_append(&pool->tasks, &task->end.link);
    recruit_and_unlock(pool);
    return has_thread;
}

void tenon_pool_post(tenon_pool *pool, tenon_letter *letter) {
    uv_mutex_lock(&pool->lock);
    bool first = list_is_empty(&pool->letters);
    list_append(&pool->letters, &letter->link);
    uv_mutex_unlock(&pool->lock);
    if (first)
        bell_ring(pool->bell);
}

void tenon_pool_deliver(tenon_pool *pool) {
    struct link letters;
    list_init(&letters);
    uv_mutex_lock(&pool->lock);
    LIST_EACH(link, &pool->letters) {
        list_remove(link);
        list_append(&letters, link);
    }
    uv_mutex_unlock(&pool->lock);

    LIST_EACH(link, &letters) {
        list_remove(link);
        tenon_letter *letter = ITEM_OF(link, tenon_letter, link);
        letter->deliver(letter);
    }
}

void tenon_pool_close(tenon_pool *pool) {
    uv_mutex_lock(&pool->lock);
    pool->closing = true;
    uv_cond_broadcast(&pool->wanted);
    uv_mutex_unlock(&pool->lock);

    uv_thread_t *threads = (void *)pool->threads.data;
    for (size_t i = 0; i < pool->threads.size / sizeof *threads; i++)
        uv_thread_join(&threads[i]);
    tenon_buffer_free(&pool->threads);
    uv_cond_destroy(&pool->wanted);
    uv_mutex_destroy(&pool->lock);
}
