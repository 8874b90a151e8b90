/* services.c - what a handler can ask of its call. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/log.h"
#include "tool/call.h"

void *tenon_alloc(tenon_call *call, size_t count, size_t size) {
    return tenon_arena_alloc(&call->arena, count, size);
}

const char *tenon_format(tenon_call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tenon_string text = tenon_arena_vformat(&call->arena, format, values);
    va_end(values);
    return text.data;
}

tenon_string tenon_copy(tenon_call *call, tenon_string text) {
    return tenon_arena_copy(&call->arena, text);
}

const char *tenon_excerpt(tenon_call *call, tenon_string text) {
    tenon_buffer *excerpt = tenon_call_buffer(call);
    tenon_buffer_excerpt(excerpt, text);
    return tenon_buffer_string(excerpt).data;
}

tenon_buffer *tenon_call_buffer(tenon_call *call) {
    return tenon_arena_buffer(&call->arena);
}

bool tenon_defer(tenon_call *call, void (*release)(void *), void *thing) {
    return tenon_arena_defer(&call->arena, release, thing);
}

json_t *tenon_json_take(tenon_call *call, json_t *value) {
    return tenon_arena_json_take(&call->arena, value);
}

double tenon_clock(void) {
    return (double)uv_hrtime() / 1e9;
}

bool tenon_should_stop(const tenon_call *call) {
    return call->stop || tenon_clock() >= tenon_call_deadline(call);
}

double tenon_seconds_left(const tenon_call *call) {
    double left = tenon_call_deadline(call) - tenon_clock();
    return left > 0 && !call->stop ? left : 0;
}

enum tenon_wake tenon_wait(tenon_call *call, struct pollfd *fds, size_t count, double seconds) {
    /* With no descriptor to spare for a bell, look for a stop this often instead. */
    enum { MOST_DESCRIPTORS = 15, GLANCE_MILLISECONDS = 20 };
    if (count > MOST_DESCRIPTORS) {
        errno = EINVAL;
        return TENON_WAKE_FAILED;
    }
    if (!call->has_bell)
        call->has_bell = bell_open(&call->bell);
    struct pollfd all[MOST_DESCRIPTORS + 1];
    for (size_t i = 0; i < count; i++) {
        fds[i].revents = 0;
        all[i] = fds[i];
    }
    all[count] = (struct pollfd){.fd = call->has_bell ? call->bell.heard : -1, .events = POLLIN};

    double until = tenon_clock() + seconds, deadline = tenon_call_deadline(call);
    while (!tenon_should_stop(call)) {
        int wait = clock_milliseconds_until(until > deadline ? deadline : until);
        if (!call->has_bell && wait > GLANCE_MILLISECONDS)
            wait = GLANCE_MILLISECONDS;
        int ready = poll(all, count + 1, wait);
        if (ready < 0 && errno != EINTR)
            return TENON_WAKE_FAILED;
        if (ready > 0 && !all[count].revents) {
            for (size_t i = 0; i < count; i++)
                fds[i].revents = all[i].revents;
            return TENON_WAKE_READY;
        }
        if (ready == 0 && !(tenon_clock() < until))
            return TENON_WAKE_ELAPSED;
    }
    return TENON_WAKE_STOP;
}

bool tenon_sleep(tenon_call *call, double seconds) {
    return tenon_wait(call, NULL, 0, seconds) == TENON_WAKE_ELAPSED;
}

void tenon_progress(tenon_call *call, double done, double total, const char *message) {
    if (!call->on_progress || !isfinite(done) || done <= call->last_progress)
        return;
    call->last_progress = done;
    call->on_progress(call, &(tenon_report){done, isfinite(total) ? total : 0, message});
}

void tenon_warn(tenon_call *call, const char *format, ...) {
    tenon_buffer text = {0};
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(&text, format, values);
    va_end(values);

    const char *program = call->settings->program, *message = tenon_buffer_string(&text).data;
    if (call->is_command)
        fprintf(stderr, "%s%s: %s\n", call->on_progress ? "\r\033[K" : "", program, message);
    else
        tenon_log(program, "%s", message);
    call->warnings++;
    tenon_buffer_free(&text);
}

size_t tenon_max_result(const tenon_call *call) {
    return call->settings->max_result;
}

const tenon_folders *tenon_call_folders(const tenon_call *call) {
    return call->folders ? call->folders : call->settings->folders;
}
