/* scheduler.h - when and where each call of a server runs.
 *
 * The promise: a client's calls to one toolset take effect in arrival order. A toolset has one
 * writer at a time or a run of readers together, whoever sent them. It waits for no other, except
 * that one that runs_programs waits for the writes of files that its client sent before.
 *
 * A deadline or a cancellation ends the reply, not the handler, which is asked to stop and keeps
 * its turn until it returns. A call that has not begun by then never does. One that is
 * finished later gives up its worker when the handler returns, and its turn when it is finished.
 *
 * All of this belongs to the loop. A worker has only its job's call, and that only while it works.
 */
#ifndef TENON_RUN_SCHEDULER_H
#define TENON_RUN_SCHEDULER_H

#include "run/pool.h"
#include "tool/call.h"
#include "tool/registry.h"

typedef struct tenon_client tenon_client;

/* Part of its owner's record of a request. The owner sets the first group, and zeroes the rest. */
typedef struct tenon_job {
    json_t *arguments;
    size_t size;
    bool wants_progress;
    bool uses_roots; /* those of its client */
    json_t *roots;   /* or else these, which are borrowed only until it is submitted */
    tenon_folders *root_folders;
    enum tenon_forms forms;

    tenon_client *client;
    tenon_registry *registry; /* keeps the tool alive through a swap */
    enum { JOB_NEW, JOB_IN_LINE, JOB_READY, JOB_RUNNING, JOB_LATER } stage;
    struct lane *lane;
    struct link unanswered, place; /* in its client; in its lane, until it runs */
    struct link file_write;        /* in its client, if it is one */
    uint64_t number;               /* counts up, in its client */
    size_t weight; /* about what its arguments take in memory; 0 if it never had to wait */
    bool answered;
    void **notes; /* one for each middleware */
    atomic_size_t reports_under_way;
    tenon_arena_mark before_run;
    tenon_task task;
    tenon_event finished; /* posted by tenon_finish */
    bool is_finished;     /* that has reached the loop */
    tenon_result result;
    tenon_call call;
} tenon_job;

/* Each job gets any progress, then exactly one answer, and last its release. The answer to a
 * cancelled job is TENON_CANCELLED. */
typedef struct tenon_job_hooks {
    void (*progress)(tenon_job *job, const tenon_report *report);
    void (*answer)(tenon_job *job, const tenon_result *result);
    void (*release)(tenon_job *job);
    bool (*is_backed_up)(const tenon_client *client); /* if so, none of its calls starts */

    /* For a job with forms, whose handler ended at a question. It holds no turn and has no deadline
     * until its owner resumes or cancels it, which must be later. False without memory. */
    bool (*ask)(tenon_job *job);
} tenon_job_hooks;

/* The owner sets the first group. */
typedef struct tenon_scheduler {
    const tenon_settings *settings;
    const tenon_middleware *middleware;
    size_t middleware_count;
    bool never_inline; /* so that the deadline holds even for an inline handler that blocks */
    bool all_inline;   /* but for isolated calls, whose handlers are in another process */

    tenon_pool pool;
    uv_timer_t timer;
    double timer_due;
    struct link clients, lanes;
    struct lane *spare_lane; /* so that an inline call which turns out to need one has it */
    size_t jobs, running, running_writers;
    uint64_t turns_ended;
    uint64_t passes; /* over a lane's line */
} tenon_scheduler;

/* Whoever sends calls: a session, or the command line. */
struct tenon_client {
    tenon_scheduler *scheduler;
    const tenon_job_hooks *hooks;
    struct link link, unanswered;
    struct link file_writes; /* that have not ended, oldest first */
    uint64_t submitted;
    size_t jobs, waiting, waiting_bytes, unanswered_bytes;
    uint64_t skipped_in; /* the latest pass in which one of its calls could not go */

    json_t *roots;
    tenon_folders *root_folders;
    bool awaits_roots;
};

/* Returns an errno, or 0. */
int tenon_scheduler_open(tenon_scheduler *scheduler, uv_loop_t *loop);

/* Starts whatever can start. Call it once a turn, after all else. */
void tenon_scheduler_advance(tenon_scheduler *scheduler);

/* Asks every handler to stop. What it then returns is still its answer. */
void tenon_scheduler_stop_handlers(tenon_scheduler *scheduler);

/* Only when there are no clients. Its memory must last through the loop's next turn. */
void tenon_scheduler_close(tenon_scheduler *scheduler);

void tenon_client_open(tenon_client *client, tenon_scheduler *scheduler,
                       const tenon_job_hooks *hooks);

/* The job may be answered and released before this returns. */
void tenon_client_submit(tenon_client *client, tenon_job *job, tenon_registry *registry,
                         const tenon_entry *entry);
void tenon_job_cancel(tenon_job *job);

/* Puts a job that asked at the end of its line, to run again with this answer and a new deadline.
 */
void tenon_job_resume(tenon_job *job, tenon_response response, json_t *content);

/* About what a value takes in memory, given the size of its text. */
size_t tenon_weight_of(json_t *value, size_t size);

/* Whether its share of the queue has room for more. */
bool tenon_client_has_room(const tenon_client *client);

/* Drops its roots, and has new calls that use them wait. */
void tenon_client_await_roots(tenon_client *client);

/* Ends that wait. `paths` is an array of strings, or NULL for none. */
void tenon_client_set_roots(tenon_client *client, json_t *paths);

/* Cancels all its calls but the writers under way, which may need to finish what they began. */
void tenon_client_abandon(tenon_client *client);

/* Only when it has no jobs. */
void tenon_client_close(tenon_client *client);

#endif
