/* job.h - the steps in the life of one job. The scheduler decides when each is taken. */
#ifndef TENON_RUN_JOB_H
#define TENON_RUN_JOB_H

#include "run/scheduler.h"

/* Decodes the arguments and runs the before hooks. False if that settled `job->result`. */
bool tenon_job_open(tenon_job *job, const tenon_entry *entry);

/* If the handler ended at a question, hands that to the owner, frees the run and returns true. */
bool tenon_job_ask(tenon_job *job);

/* Readies it to run again. False if that settled `job->result`. */
bool tenon_job_reopen(tenon_job *job, tenon_response response, json_t *content);

/* Gives the job the client's roots as they are now. */
void tenon_job_bind_roots(tenon_job *job);

/* Runs the handler, on whatever thread this is, and sets `job->result`. */
void tenon_job_run(tenon_job *job);

/* The one place where a call ends, whether it returned, timed out or was cancelled. Only the first
 * answer counts. */
void tenon_job_answer(tenon_job *job, const tenon_result *result);

void tenon_job_close(tenon_job *job);

static inline bool tenon_job_writes(const tenon_job *job) {
    return job->call.tool->effect == TENON_WRITES;
}

static inline bool tenon_job_is_under_way(const tenon_job *job) {
    return job->stage == JOB_RUNNING || job->stage == JOB_LATER;
}

static inline bool tenon_job_is_inline(const tenon_job *job) {
    const tenon_scheduler *scheduler = job->client->scheduler;
    return job->call.tool->run == TENON_INLINE
               ? !scheduler->never_inline
               : job->call.tool->run == TENON_WORKER && scheduler->all_inline;
}

#endif
