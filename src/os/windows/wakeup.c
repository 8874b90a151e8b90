/* wakeup.c - a call's wakeup is an event, and the loop's is libuv's own. */
#include "os/wakeup.h"

#include <stdlib.h>

#include "os/windows/convert.h"
#include "os/windows/wakeup.h"

struct tenon_wakeup {
    HANDLE event; /* or NULL, and the rest is used */
    uv_async_t async;
    void (*on_wakeup)(void *context);
    void *context;
};

tenon_wakeup *tenon_wakeup_create(void) {
    tenon_wakeup *wakeup = calloc(1, sizeof *wakeup);
    if (wakeup && (wakeup->event = CreateEventW(NULL, true, false, NULL)))
        return wakeup;
    free(wakeup);
    errno = ENOMEM;
    return NULL;
}

static void on_sent(uv_async_t *async) {
    tenon_wakeup *wakeup = async->data;
    wakeup->on_wakeup(wakeup->context);
}

tenon_wakeup *tenon_wakeup_create_on(uv_loop_t *loop, void (*on_wakeup)(void *), void *context) {
    tenon_wakeup *wakeup = malloc(sizeof *wakeup);
    if (!wakeup) {
        errno = ENOMEM;
        return NULL;
    }
    *wakeup = (tenon_wakeup){.async.data = wakeup, .on_wakeup = on_wakeup, .context = context};
    uv_async_init(loop, &wakeup->async, on_sent); /* here it cannot fail */
    return wakeup;
}

void tenon_wakeup_send(tenon_wakeup *wakeup) {
    if (wakeup->event)
        SetEvent(wakeup->event);
    else
        uv_async_send(&wakeup->async);
}

static void on_closed(uv_handle_t *async) {
    free(async->data);
}

void tenon_wakeup_free(tenon_wakeup *wakeup) {
    if (wakeup && wakeup->event) {
        CloseHandle(wakeup->event);
        free(wakeup);
    } else if (wakeup) {
        uv_close((uv_handle_t *)&wakeup->async, on_closed);
    }
}

int tenon_wait_for_handles(tenon_call *call, const HANDLE *handles, size_t count, double deadline) {
    const tenon_wakeup *wakeup = call ? tenon_call_wakeup(call) : NULL;
    HANDLE all[TENON_MOST_HANDLES + 1];
    for (size_t i = 0; i < count; i++)
        all[i] = handles[i];
    all[count] = wakeup ? wakeup->event : NULL;

    /* With no wakeup, only looking often can tell of a stop. */
    const double longest = call && !wakeup ? 0.02 : 3600;
    while (!call || !tenon_should_stop(call)) {
        double pause = deadline - tenon_clock(), left = call ? tenon_seconds_left(call) : longest;
        pause = pause > left ? left : pause;
        pause = pause > longest ? longest : pause;
        DWORD milliseconds = pause > 0 ? (DWORD)(pause * 1000) + 1 : 0, woken = WAIT_TIMEOUT;
        if (count || wakeup)
            woken = WaitForMultipleObjects((DWORD)count + !!wakeup, all, false, milliseconds);
        else
            Sleep(milliseconds);
        if (woken == WAIT_FAILED)
            return last_errno();
        if (woken < count)
            return 0;
        if (woken == WAIT_TIMEOUT && !(tenon_clock() < deadline))
            return ETIMEDOUT;
    }
    return ECANCELED;
}

bool tenon_sleep(tenon_call *call, double seconds) {
    return tenon_wait_for_handles(call, NULL, 0, tenon_clock() + seconds) == ETIMEDOUT;
}
