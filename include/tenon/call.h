/* call.h - what a handler can ask of its call: memory, time, progress and settings.
 *
 * A call belongs to the thread that runs its handler, or to the one that it was handed to for
 * tenon_finish. Only tenon_should_stop and tenon_seconds_left may be called from others too.
 */
#ifndef TENON_CALL_H
#define TENON_CALL_H

#include <jansson.h>
#include <tenon/posix.h>
#include <tenon/result.h>

TENON_BEGIN_DECLS

/* Memory lasts until the reply is written, and a handler frees none of it. If any request for it
 * fails, so does the call, whatever the handler returns. */

/* Zeroed room for `count` items, or NULL. */
void *tenon_alloc(tenon_call *call, size_t count, size_t size);

/* These never return NULL: without memory they give an empty text, or a buffer that has failed. */
const char *tenon_format(tenon_call *call, const char *format, ...) TENON_PRINTF(2, 3);
tenon_string tenon_copy(tenon_call *call, tenon_string text);
const char *tenon_excerpt(tenon_call *call, tenon_string text); /* see tenon_buffer_excerpt */
tenon_buffer *tenon_call_buffer(tenon_call *call);

/* Has `release(thing)` run when the call's memory goes, latest first, on any thread. Without
 * memory to note that, runs it at once and returns false. */
bool tenon_defer(tenon_call *call, void (*release)(void *), void *thing);

/* Makes `value` last as long as the call, and returns it. NULL stands for a lack of memory. */
json_t *tenon_json_take(tenon_call *call, json_t *value);

/* True once the call is cancelled or past its deadline, or the server is going down. Nobody waits
 * for the result then: leave things whole, and return tenon_stopped. */
bool tenon_should_stop(const tenon_call *call);
double tenon_seconds_left(const tenon_call *call);

/* Seconds on a clock that never goes back. */
double tenon_clock(void);

/* Returns false if it woke early because the call should stop. */
bool tenon_sleep(tenon_call *call, double seconds);

/* Does nothing unless the client asked for progress and `done` is above its last value. `total` is
 * 0 where unknown, and `message` may be NULL. */
void tenon_progress(tenon_call *call, double done, double total, const char *message);

/* What a handler returns after it has handed its call to something that will tenon_finish it. The
 * handler must not use the call in any other way once it has. Until then the call holds no thread,
 * but keeps its turn in its toolset, and its arguments, its memory and what it gives() stay valid,
 * however late that is.
 *
 * `on_stop` may be NULL. If the call should stop before it is finished, that runs once, on the
 * loop, and must not block. Another thread may be finishing the call just then, so `context` has to
 * last as long as the call: take it from tenon_alloc. */
tenon_result tenon_later(tenon_call *call, void (*on_stop)(void *context), void *context);

/* Gives the result that the handler would have returned. Call it exactly once, on any thread, even
 * if the call was stopped or the handler has yet to return. The call is then no longer yours. */
void tenon_finish(tenon_call *call, tenon_result result);

/* One line on stderr, or to the application that embeds the server. A server drops it rather than
 * wait; a command that warned exits with 1. */
void tenon_warn(tenon_call *call, const char *format, ...) TENON_PRINTF(2, 3);

/* --max-result: the bytes that a tool with open-ended answers keeps within. */
size_t tenon_max_result(const tenon_call *call);

/* The folders this call may use, for a toolset that needs_folders. Never NULL, but may be empty. */
typedef struct tenon_folders tenon_folders;
const tenon_folders *tenon_call_folders(const tenon_call *call);

TENON_END_DECLS

#endif
