/* call.h - one call of one tool: open it, decode its arguments, run it, close it.
 *
 * One thread at a time has a call. Any other may only ask it to stop.
 */
#ifndef TENON_TOOL_CALL_H
#define TENON_TOOL_CALL_H

#include "os/wakeup.h"
#include "tool/ask.h"
#include "tool/settings.h"

typedef struct tenon_report {
    double done, total;
    const char *message;
} tenon_report;

/* Of a handler that leaves its result to tenon_finish, which may come before it has returned. */
struct later {
    bool is_declared; /* this and the next two are set by the handler's thread */
    void (*on_stop)(void *context);
    void *context;
    tenon_result result; /* set by the thread that finishes, before it sets the flag */
    atomic_bool is_finished;
};

struct tenon_call {
    tenon_arena arena;
    const tenon_tool *tool;
    const tenon_toolset *toolset;
    const tenon_settings *settings;
    char **argv;       /* starts the program anew, to isolate the call; NULL to fork instead */
    json_t *arguments; /* borrowed */
    void *args, *out;
    tenon_result misreading; /* of the first path that a handler could not read in `args` */
    double started, limit;   /* the deadline is their sum */

    /* A client's roots, as paths and as opened. Both are borrowed, and NULL where not in use. */
    json_t *roots;
    tenon_folders *folders;

    tenon_asking asking;

    /* NULL unless someone wants progress. Runs on the handler's thread. */
    void (*on_progress)(tenon_call *call, const tenon_report *report);
    double last_progress;

    /* Runs last in tenon_finish, on its thread. If it is NULL, tenon_call_await is woken. */
    void (*on_finish)(tenon_call *call);
    struct later later;

    bool is_command; /* so a warning is waited for, and counted */
    size_t warnings;

    /* The handler sets wakeup and then reads stop; a stopper does the reverse. So one of them
     * always sees the other, and no wait misses its stop. */
    atomic_bool stop;
    _Atomic(tenon_wakeup *) wakeup;

    /* The one result that needs no memory. */
    tenon_block no_memory;
    char no_memory_text[256];
};

void tenon_call_open(tenon_call *call, const tenon_tool *tool, const tenon_toolset *toolset,
                     const tenon_settings *settings);

/* `arguments` is an object or NULL. Returns false with the result that refuses them. */
bool tenon_call_decode(tenon_call *call, json_t *arguments, tenon_result *refusal);

/* Runs the handler here, whatever its mode, and concludes its result. If the call is then `later`,
 * that means nothing, and another thread may have the call. */
tenon_result tenon_call_run(tenon_call *call);

/* The same, but it waits for a result that comes later, however long. */
tenon_result tenon_call_run_to_end(tenon_call *call);

/* The handler's result, checked, and with what it gives(). */
tenon_result tenon_call_conclude(tenon_call *call, tenon_result result);

/* Once the handler has returned. */
static inline bool tenon_call_is_later(const tenon_call *call) {
    return call->later.is_declared || call->later.is_finished;
}

/* For a call that is `later`. The first returns whether it was finished by `deadline`; the second
 * stops it, and tells its author unless it is finished. */
bool tenon_call_await(tenon_call *call, double deadline);
void tenon_call_stop_later(tenon_call *call);

/* `result`, unless the call ran out of memory or misread its arguments on the way to it. An outcome
 * that only the core may give becomes a failure: a call that claimed to be cancelled would get no
 * reply. */
tenon_result tenon_call_settle(tenon_call *call, tenon_result result);

/* The result of a call that is out of time. `why` is NULL once the handler has begun; before that
 * it says what the call was waiting for. */
tenon_result tenon_call_timeout(tenon_call *call, const char *why);

static inline double tenon_call_deadline(const tenon_call *call) {
    return call->started + call->limit;
}

void tenon_call_stop(tenon_call *call);

/* Ends the life of every result that was made from the call. */
void tenon_call_close(tenon_call *call);

#endif
