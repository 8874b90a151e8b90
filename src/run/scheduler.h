/* scheduler.h - when and where each call of a server runs.
 *
 * The promise: calls to one toolset take effect in arrival order, one writer at a time or a run of
 * readers together, and no toolset waits for another. A deadline or a cancellation ends the reply,
 * not the handler, which is asked to stop and keeps its turn until it returns. A call that has not
 * begun by then never does.
 *
 * All of this belongs to the loop. A worker has only its job's call, and that only while it works.
 */
#ifndef TENON_RUN_SCHEDULER_H
#define TENON_RUN_SCHEDULER_H

#include "run/pool.h"
#include "tool/call.h"
#include "tool/registry.h"

typedef struct tenon_scheduler tenon_scheduler;

/* Part of its owner's record of a request. The owner sets the first four, and zeroes the rest. */
typedef struct tenon_job {
    json_t *arguments;
    size_t size;
    bool wants_progress;
    bool uses_roots;

    tenon_scheduler *scheduler;
    tenon_registry *registry; /* keeps the tool alive through a swap */
    enum { JOB_NEW, JOB_IN_LINE, JOB_READY, JOB_RUNNING } stage;
    struct lane *lane;
    struct link unanswered, place; /* in the scheduler; in its lane, until it runs */
    size_t weight; /* about what its arguments take in memory; 0 if it never had to wait */
    bool answered;
    void **notes; /* one for each middleware */
    atomic_size_t reports_under_way;
    tenon_task task;
    tenon_result result;
    tenon_call call;
} tenon_job;

/* Each job gets any progress, then exactly one answer, and last its release. The answer to a
 * cancelled job is TENON_CANCELLED. */
typedef struct tenon_job_hooks {
    void (*progress)(tenon_job *job, const tenon_report *report);
    void (*answer)(tenon_job *job, const tenon_result *result);
    void (*release)(tenon_job *job);
    bool (*may_start)(tenon_scheduler *scheduler); /* false while answers have nowhere to go */
} tenon_job_hooks;

/* The owner sets the first five. */
struct tenon_scheduler {
    const tenon_job_hooks *hooks;
    const tenon_settings *settings;
    const tenon_middleware *middleware;
    size_t middleware_count;
    bool never_inline; /* so that the deadline holds even for an inline handler that blocks */

    tenon_pool pool;
    uv_timer_t timer;
    double timer_due;
    struct link unanswered, lanes;
    size_t jobs, queued_bytes, unanswered_bytes, running, running_writers;

    json_t *roots;
    tenon_folders *root_folders;
    double roots_due; /* 0 unless new roots are awaited */
};

bool tenon_scheduler_open(tenon_scheduler *scheduler, uv_loop_t *loop, const struct bell *bell);

/* The job may be answered and released before this returns. */
void tenon_scheduler_submit(tenon_scheduler *scheduler, tenon_job *job, tenon_registry *registry,
                            const tenon_entry *entry);
void tenon_scheduler_cancel(tenon_job *job);

/* Starts whatever can start. Call it once a turn, after all else. */
void tenon_scheduler_advance(tenon_scheduler *scheduler);

/* Whether the queue has room for more. */
bool tenon_scheduler_has_room(const tenon_scheduler *scheduler);

/* Drops the client's roots, and holds back new calls that use them for up to `seconds`. */
void tenon_scheduler_await_roots(tenon_scheduler *scheduler, double seconds);

/* Ends that wait. `paths` is an array of strings, or NULL for none. */
void tenon_scheduler_set_roots(tenon_scheduler *scheduler, json_t *paths);

/* Cancels every call but the writers under way, which may need to finish what they began. */
void tenon_scheduler_abandon(tenon_scheduler *scheduler);

/* The milliseconds for which an exit waits for handlers that nobody else is waiting for. */
static inline unsigned tenon_scheduler_grace(const tenon_scheduler *scheduler) {
    return scheduler->running_writers ? 800 : 100;
}

/* Only when there are no jobs. The owner of the loop closes the timer. */
void tenon_scheduler_close(tenon_scheduler *scheduler);

#endif
