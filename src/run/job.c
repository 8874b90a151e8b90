#include "run/job.h"

#include <stdlib.h>

#include "folders/folders.h"
#include "run/execute.h"

/* A handler that reports faster than the loop can pass it on loses reports, not memory. */
enum { MOST_REPORTS_UNDER_WAY = 1024 };

/* The job whose handler this thread is in, if it is the loop's. Others may have been handed it. */
static _Thread_local const tenon_job *running_inline;

struct progress_event {
    tenon_event event;
    tenon_job *job;
    tenon_report report;
    char message[];
};

static void on_progress(tenon_event *event) {
    struct progress_event *progress = ITEM_OF(event, struct progress_event, event);
    tenon_job *job = progress->job;
    if (!job->answered)
        job->client->hooks->progress(job, &progress->report);
    job->reports_under_way--;
    free(progress);
}

static void post_progress(tenon_call *call, const tenon_report *report) {
    tenon_job *job = ITEM_OF(call, tenon_job, call);
    if (job == running_inline) {
        job->client->hooks->progress(job, report);
        return;
    }
    size_t size = report->message ? strlen(report->message) + 1 : 0;
    bool has_room = job->reports_under_way < MOST_REPORTS_UNDER_WAY;
    struct progress_event *progress = has_room ? malloc(sizeof *progress + size) : NULL;
    if (!progress)
        return;
    *progress = (struct progress_event){{.handle = on_progress}, job, *report};
    if (size)
        progress->report.message = memcpy(progress->message, report->message, size);
    job->reports_under_way++;
    tenon_pool_post(&job->client->scheduler->pool, &progress->event);
}

static tenon_request request_of(const tenon_job *job) {
    return (tenon_request){.tool = job->call.tool,
                           .toolset = job->call.toolset,
                           .arguments = job->arguments,
                           .args = job->call.args,
                           .size = job->size};
}

bool tenon_job_open(tenon_job *job, const tenon_entry *entry) {
    const tenon_scheduler *scheduler = job->client->scheduler;
    tenon_call *call = &job->call;
    tenon_call_open(call, entry->tool, &entry->mount->toolset, scheduler->settings);
    call->argv = entry->mount->settings->argv;
    call->roots = json_incref(job->roots);
    call->folders = tenon_folders_retain(job->root_folders);
    call->asking.forms = job->forms;
    job->notes = tenon_alloc(call, scheduler->middleware_count, sizeof *job->notes);
    if (!tenon_call_decode(call, job->arguments, &job->result))
        return false;

    const tenon_request request = request_of(job);
    for (size_t i = 0; i < scheduler->middleware_count; i++) {
        const tenon_middleware *hooks = &scheduler->middleware[i];
        if (hooks->before &&
            hooks->before(hooks->state, &request, call, &job->notes[i], &job->result)) {
            job->result = tenon_call_settle(call, job->result);
            return false;
        }
    }
    call->on_progress = job->wants_progress ? post_progress : NULL;
    job->before_run = tenon_arena_mark_of(&call->arena);
    return true;
}

bool tenon_job_ask(tenon_job *job) {
    tenon_call *call = &job->call;
    if (!call->asking.question || tenon_should_stop(call) || tenon_arena_failed(&call->arena))
        return false;
    if (!job->client->hooks->ask(job)) {
        job->result = tenon_no_memory(call);
        return false;
    }
    list_remove(&job->unanswered);
    job->client->unanswered_bytes -= job->weight;
    tenon_arena_rewind(&call->arena, job->before_run);
    return true;
}

bool tenon_job_reopen(tenon_job *job, tenon_response response, json_t *content) {
    job->call.started = tenon_clock();
    job->call.on_progress = job->wants_progress ? post_progress : NULL;
    if (tenon_asking_answer(&job->call.asking, response, content))
        return true;
    job->result = tenon_no_memory(&job->call);
    return false;
}

void tenon_job_bind_roots(tenon_job *job) {
    job->call.roots = json_incref(job->client->roots);
    job->call.folders = tenon_folders_retain(job->client->root_folders);
    job->uses_roots = false;
}

void tenon_job_run(tenon_job *job) {
    running_inline = tenon_job_is_inline(job) ? job : NULL;
    job->result = tenon_execute(&job->call);
    running_inline = NULL;
}

void tenon_job_answer(tenon_job *job, const tenon_result *result) {
    if (job->answered)
        return;
    job->answered = true;
    list_remove(&job->unanswered);
    job->client->unanswered_bytes -= job->weight;

    const tenon_scheduler *scheduler = job->client->scheduler;
    tenon_request request = request_of(job);
    request.seconds = tenon_clock() - job->call.started;
    for (size_t i = 0; i < scheduler->middleware_count; i++) {
        const tenon_middleware *hooks = &scheduler->middleware[i];
        if (hooks->after)
            hooks->after(hooks->state, &request, job->notes ? job->notes[i] : NULL, result);
    }
    job->client->hooks->answer(job, result);
}

void tenon_job_close(tenon_job *job) {
    tenon_call_close(&job->call);
    json_decref(job->call.roots);
    tenon_folders_free(job->call.folders);
    tenon_registry_free(job->registry);
    job->client->hooks->release(job);
}
