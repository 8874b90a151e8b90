/* wakeup.h - how a thread or a signal handler wakes the loop, or a handler that waits.
 *
 * uv_async would do for the loop, but in libuv 1.44 its receiver spins while the sender is
 * mid-send. On one core that is every time, and it costs more than a whole call.
 */
#ifndef TENON_OS_WAKEUP_H
#define TENON_OS_WAKEUP_H

#include <tenon/tenon.h>
#include <uv.h>

typedef struct tenon_wakeup tenon_wakeup;

/* These return NULL with errno set. The first is for a call, and once sent it stays so. The second
 * has `loop` call `on_wakeup` at least once after each send. */
tenon_wakeup *tenon_wakeup_create(void);
tenon_wakeup *tenon_wakeup_create_on(uv_loop_t *loop, void (*on_wakeup)(void *), void *context);

/* Safe on any thread, and in a signal handler. */
void tenon_wakeup_send(tenon_wakeup *wakeup);

/* Ignores NULL. The memory of one that is on a loop goes in that loop's next turn. */
void tenon_wakeup_free(tenon_wakeup *wakeup);

/* What the system's ways to wait need of a call: the wakeup that is sent when it should stop, or
 * NULL if none can be had. Ask before looking at tenon_should_stop. */
tenon_wakeup *tenon_call_wakeup(tenon_call *call);

#endif
