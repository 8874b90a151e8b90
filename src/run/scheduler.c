#include "run/scheduler.h"

#include <assert.h>
#include <math.h>

#include "base/clock.h"
#include "run/job.h"
#include "run/lane.h"

/* A toolset with no call running gets a worker even past MOST_WORKERS: it waits for no other. */
enum { MOST_WORKERS = 64 };

static void on_timer(uv_timer_t *timer);

int tenon_scheduler_open(tenon_scheduler *scheduler, uv_loop_t *loop) {
    list_init(&scheduler->clients);
    list_init(&scheduler->lanes);
    scheduler->timer_due = INFINITY;
    int error = tenon_pool_open(&scheduler->pool, loop, scheduler->settings->worker_stack);
    if (!error)
        uv_timer_init(loop, &scheduler->timer);
    return error;
}

static void wake_by(tenon_scheduler *scheduler, double due) {
    if (due >= scheduler->timer_due)
        return;
    scheduler->timer_due = due;
    clock_start_timer(&scheduler->timer, on_timer, due);
}

static bool runs_alone(const tenon_job *job) {
    return job->call.toolset->serial || (tenon_job_writes(job) && !job->call.toolset->independent);
}

static bool writes_files(const tenon_job *job) {
    return tenon_job_writes(job) && job->call.toolset->needs_folders &&
           !job->call.toolset->runs_programs;
}

static bool awaits_file_writes(const tenon_job *job) {
    const struct link *earlier = &job->client->file_writes;
    return job->call.toolset->runs_programs && !list_is_empty(earlier) &&
           ITEM_OF(earlier->next, tenon_job, file_write)->number < job->number;
}

static bool is_backed_up(const tenon_client *client) {
    return client->hooks->is_backed_up(client);
}

static void stop_waiting(tenon_job *job) {
    list_remove(&job->place);
    job->client->waiting--;
    job->client->waiting_bytes -= job->weight;
}

/* Gives up what its stage holds, but for its turn. */
static void leave_stage(tenon_job *job) {
    tenon_scheduler *scheduler = job->client->scheduler;
    if (job->stage == JOB_IN_LINE || job->stage == JOB_READY)
        stop_waiting(job);
    if (tenon_job_is_under_way(job))
        scheduler->running_writers -= tenon_job_writes(job);
    if (job->stage == JOB_RUNNING) {
        job->lane->workers--;
        scheduler->running--;
    }
}

static void leave_lane(tenon_job *job) {
    list_remove(&job->file_write);
    leave_stage(job);
    if (job->stage == JOB_READY || tenon_job_is_under_way(job))
        job->lane->turns--;
    job->client->scheduler->turns_ended++;
    job->stage = JOB_NEW;
    job->weight = 0;
}

/* Answers the job if nothing has yet. */
static void finish(tenon_job *job, const tenon_result *result) {
    tenon_job_answer(job, result);
    leave_lane(job);
    job->client->scheduler->jobs--;
    job->client->jobs--;
    tenon_job_close(job);
}

/* It has a result. */
static void end_run(tenon_job *job) {
    if (tenon_job_ask(job))
        leave_lane(job);
    else
        finish(job, &job->result);
}

static void stop(tenon_job *job) {
    if (job->stage == JOB_LATER)
        tenon_call_stop_later(&job->call);
    else
        tenon_call_stop(&job->call);
}

/* Ends the reply now. A handler under way goes on until it returns. */
static void interrupt(tenon_job *job, const tenon_result *result) {
    if (!tenon_job_is_under_way(job)) {
        finish(job, result);
        return;
    }
    stop(job);
    tenon_job_answer(job, result);
}

void tenon_job_cancel(tenon_job *job) {
    static const tenon_block block = {.data = {"cancelled", sizeof "cancelled" - 1}};
    static const tenon_result cancelled = {
        .outcome = TENON_CANCELLED, .blocks = &block, .block_count = 1};
    interrupt(job, &cancelled);
}

static const char *reason_for_wait(const tenon_job *job) {
    if (tenon_job_is_under_way(job))
        return NULL;
    if (is_backed_up(job->client))
        return "the client to read earlier replies";
    if (job->stage == JOB_READY)
        return "a free worker";
    if (!job->uses_roots && awaits_file_writes(job))
        return "an earlier call that changes files";
    return job->uses_roots ? "the client to name its roots"
                           : "an earlier call to the same toolset, which is still running";
}

/* The handler may be using the job's own call, so the message is made from another. */
static void time_out(tenon_job *job) {
    tenon_call spare;
    tenon_call_open(&spare, job->call.tool, job->call.toolset, job->call.settings);
    tenon_result result = tenon_call_timeout(&spare, reason_for_wait(job));
    interrupt(job, &result);
    tenon_call_close(&spare);
}

static void on_timer(uv_timer_t *timer) {
    tenon_scheduler *scheduler = ITEM_OF(timer, tenon_scheduler, timer);
    double now = tenon_clock(), next = INFINITY;
    LIST_EACH(each, &scheduler->clients) {
        LIST_EACH(link, &ITEM_OF(each, tenon_client, link)->unanswered) {
            tenon_job *job = ITEM_OF(link, tenon_job, unanswered);
            double deadline = tenon_call_deadline(&job->call);
            if (deadline <= now)
                time_out(job);
            else if (deadline < next)
                next = deadline;
        }
    }
    scheduler->timer_due = INFINITY;
    wake_by(scheduler, next);
}

/* For a job that outlasts its submission. */
static void enter_lane(tenon_job *job) {
    tenon_client *client = job->client;
    tenon_scheduler *scheduler = client->scheduler;
    if (!job->lane)
        job->lane = lane_create(&scheduler->lanes, job->call.toolset, &scheduler->spare_lane);
    job->weight = tenon_weight_of(job->arguments, job->size);
    client->unanswered_bytes += job->weight;
    list_append(&client->unanswered, &job->unanswered);
    if (writes_files(job))
        list_append(&client->file_writes, &job->file_write);
    wake_by(scheduler, tenon_call_deadline(&job->call));
}

/* The handler's return and tenon_finish can come in either order. */
static void end_if_finished(tenon_job *job) {
    if (job->stage != JOB_LATER || !job->is_finished)
        return;
    job->result = job->call.later.result;
    job->call.later = (struct later){0}; /* after a question it runs again */
    job->is_finished = false;
    end_run(job);
}

static void on_finished(tenon_event *event) {
    tenon_job *job = ITEM_OF(event, tenon_job, finished);
    job->is_finished = true;
    end_if_finished(job);
}

static void post_finished(tenon_call *call) {
    tenon_job *job = ITEM_OF(call, tenon_job, call);
    job->finished.handle = on_finished;
    tenon_pool_post(&job->client->scheduler->pool, &job->finished);
}

static void on_returned(tenon_job *job) {
    if (!tenon_call_is_later(&job->call)) {
        end_run(job);
        return;
    }
    if (job->stage == JOB_NEW) {
        enter_lane(job);
        lane_take_turn(job->lane, runs_alone(job));
    }
    leave_stage(job);
    job->stage = JOB_LATER;
    job->client->scheduler->running_writers += tenon_job_writes(job);
    if (job->call.stop)
        stop(job);
    end_if_finished(job);
}

static void run_inline(tenon_job *job) {
    tenon_job_run(job);
    on_returned(job);
}

static void work(tenon_task *task) {
    tenon_job_run(ITEM_OF(task, tenon_job, task));
}

static void on_worked(tenon_event *end) {
    on_returned(ITEM_OF(end, tenon_job, task.end));
}

static void run_on_worker(tenon_job *job) {
    tenon_scheduler *scheduler = job->client->scheduler;
    stop_waiting(job);
    job->stage = JOB_RUNNING;
    job->lane->workers++;
    scheduler->running++;
    scheduler->running_writers += tenon_job_writes(job);

    job->task = (tenon_task){.end.handle = on_worked, .work = work};
    if (!tenon_pool_submit(&scheduler->pool, &job->task)) {
        job->result = tenon_fail(&job->call, "the system has no thread to run it on.");
        finish(job, &job->result);
    }
}

/* A call that is not ready holds up its own client's later ones, and no other's. */
static void give_turns(tenon_scheduler *scheduler, struct lane *lane) {
    uint64_t pass = ++scheduler->passes;
    bool has_one_client = scheduler->clients.next == scheduler->clients.previous;
    LIST_EACH(link, &lane->in_line) {
        tenon_job *job = ITEM_OF(link, tenon_job, place);
        if (job->client->skipped_in == pass || job->uses_roots || awaits_file_writes(job) ||
            is_backed_up(job->client)) {
            job->client->skipped_in = pass;
            if (has_one_client)
                return;
            continue;
        }
        if (!lane_take_turn(lane, runs_alone(job)))
            return;
        list_remove(link);
        job->stage = JOB_READY;
        if (tenon_job_is_inline(job))
            run_inline(job);
        else
            list_append(&lane->ready, link);
    }
}

static tenon_job *first_ready(const struct lane *lane) {
    LIST_EACH(link, &lane->ready) {
        tenon_job *job = ITEM_OF(link, tenon_job, place);
        if (!is_backed_up(job->client))
            return job;
    }
    return NULL;
}

/* The next worker goes to the toolset that has the fewest. */
static tenon_job *next_for_worker(tenon_scheduler *scheduler) {
    tenon_job *next = NULL;
    LIST_EACH(link, &scheduler->lanes) {
        tenon_job *job = first_ready(ITEM_OF(link, struct lane, link));
        if (job && (!next || job->lane->workers < next->lane->workers))
            next = job;
    }
    return next && next->lane->workers && scheduler->running >= MOST_WORKERS ? NULL : next;
}

void tenon_scheduler_advance(tenon_scheduler *scheduler) {
    /* A job that ends here, inline or for want of a thread, may be what another was waiting for. */
    for (uint64_t ended = UINT64_MAX; scheduler->jobs && ended != scheduler->turns_ended;) {
        ended = scheduler->turns_ended;
        LIST_EACH(link, &scheduler->lanes)
            give_turns(scheduler, ITEM_OF(link, struct lane, link));
        for (tenon_job *job; (job = next_for_worker(scheduler));)
            run_on_worker(job);
    }
    LIST_EACH(link, &scheduler->lanes)
        lane_free_if_unused(ITEM_OF(link, struct lane, link));

    if (!scheduler->jobs) {
        uv_timer_stop(&scheduler->timer);
        scheduler->timer_due = INFINITY;
    }
}

void tenon_scheduler_stop_handlers(tenon_scheduler *scheduler) {
    LIST_EACH(each, &scheduler->clients)
        LIST_EACH(link, &ITEM_OF(each, tenon_client, link)->unanswered)
            stop(ITEM_OF(link, tenon_job, unanswered));
}

void tenon_scheduler_close(tenon_scheduler *scheduler) {
    assert(list_is_empty(&scheduler->clients));
    tenon_scheduler_advance(scheduler);
    uv_close((uv_handle_t *)&scheduler->timer, NULL);
    free(scheduler->spare_lane);
    tenon_pool_close(&scheduler->pool);
}

static void join_lane(tenon_job *job) {
    tenon_client *client = job->client;
    tenon_scheduler *scheduler = client->scheduler;
    const tenon_toolset *toolset = job->call.toolset;
    job->number = client->submitted++;
    job->lane = lane_find(&scheduler->lanes, toolset);
    if (!scheduler->spare_lane && !(scheduler->spare_lane = malloc(sizeof(struct lane)))) {
        job->result = tenon_no_memory(&job->call);
        finish(job, &job->result);
        return;
    }
    if (!job->lane && !job->uses_roots && !awaits_file_writes(job) && tenon_job_is_inline(job)) {
        run_inline(job);
        return;
    }
    enter_lane(job);
    job->stage = JOB_IN_LINE;
    client->waiting++;
    client->waiting_bytes += job->weight;
    list_append(&job->lane->in_line, &job->place);
    give_turns(scheduler, job->lane);
}

void tenon_client_submit(tenon_client *client, tenon_job *job, tenon_registry *registry,
                         const tenon_entry *entry) {
    tenon_scheduler *scheduler = client->scheduler;
    const tenon_toolset *toolset = &entry->mount->toolset;
    job->client = client;
    job->registry = tenon_registry_retain(registry);
    job->uses_roots &= toolset->needs_folders;
    scheduler->jobs++;
    client->jobs++;
    if (!tenon_job_open(job, entry)) {
        finish(job, &job->result);
        return;
    }
    job->call.on_finish = post_finished;
    if (job->uses_roots && !client->awaits_roots)
        tenon_job_bind_roots(job);
    join_lane(job);
}

void tenon_job_resume(tenon_job *job, tenon_response response, json_t *content) {
    if (tenon_job_reopen(job, response, content))
        join_lane(job);
    else
        finish(job, &job->result);
}
