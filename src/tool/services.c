/* services.c - what a handler can ask of its call. */
#include <math.h>
#include <stdio.h>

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

tenon_wakeup *tenon_call_wakeup(tenon_call *call) {
    if (!call->wakeup)
        call->wakeup = tenon_wakeup_create();
    return call->wakeup;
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
        tenon_settings_log(call->settings, "%s", message);
    call->warnings++;
    tenon_buffer_free(&text);
}

size_t tenon_max_result(const tenon_call *call) {
    return call->settings->max_result;
}

const tenon_folders *tenon_call_folders(const tenon_call *call) {
    return call->folders ? call->folders : call->settings->folders;
}
