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

struct tenon_call {
    tenon_arena arena;
    const tenon_tool *tool;
    const tenon_toolset *toolset;
    const tenon_settings *settings;
    char **argv;       /* starts the program anew, to isolate the call; NULL to fork instead */
    json_t *arguments; /* borrowed */
    void *args;
    double started, limit; /* the deadline is their sum */

    /* A client's roots, as paths and as opened. Both are borrowed, and NULL where not in use. */
    json_t *roots;
    tenon_folders *folders;

    tenon_asking asking;

    /* NULL unless someone wants progress. Runs on the handler's thread. */
    void (*on_progress)(tenon_call *call, const tenon_report *report);
    double last_progress;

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

/* Runs the handler here, whatever its mode, and adds what it gives() to its result. */
tenon_result tenon_call_run(tenon_call *call);

/* `result`, unless the call ran out of memory on the way to it. An outcome that only the core may
 * give becomes a failure: a call that claimed to be cancelled would get no reply. */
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
