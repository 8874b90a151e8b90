#include "tool/call.h"

#include <math.h>

#include "schema/decode.h"
#include "schema/encode.h"
#include "schema/type.h"
#include "tool/result.h"

void tenon_call_open(tenon_call *call, const tenon_tool *tool, const tenon_toolset *toolset,
                     const tenon_settings *settings) {
    bool has_own_limit = tool->timeout > 0 && tool->timeout < settings->timeout;
    *call = (tenon_call){.tool = tool,
                         .toolset = toolset,
                         .settings = settings,
                         .started = tenon_clock(),
                         .limit = has_own_limit ? tool->timeout : settings->timeout,
                         .last_progress = -INFINITY};
}

tenon_result tenon_call_settle(tenon_call *call, tenon_result result) {
    if (call->misreading.outcome != TENON_OK)
        result = call->misreading;
    if (result.outcome > TENON_TIMED_OUT)
        result.outcome = TENON_FAILED;
    return tenon_arena_failed(&call->arena) ? tenon_no_memory(call) : result;
}

bool tenon_call_decode(tenon_call *call, json_t *arguments, tenon_result *refusal) {
    bool strict = call->toolset->strict && call->tool->input;
    tenon_decoder decoder = {.refuses_unknown_keys = strict || call->tool->effect == TENON_WRITES,
                             .ignored_keys = call->settings->ignored_keys,
                             .ignored_key_count = call->settings->ignored_key_count,
                             .problems.arena = &call->arena};
    call->arguments = arguments;
    void *args = tenon_decode(&decoder, tenon_tool_input(call->tool), arguments);
    if (decoder.problems.count) {
        *refusal = tenon_call_settle(call, tenon_problems_result(&decoder.problems));
        return false;
    }
    if (tenon_arena_failed(&call->arena)) {
        *refusal = tenon_no_memory(call);
        return false;
    }
    call->args = call->tool->input ? args : NULL;
    return true;
}

/* Some clients show a model only the text and some only the structure, so it goes in both. */
static tenon_result add_structure(tenon_call *call, tenon_result result, const void *out) {
    tenon_buffer *buffer = tenon_call_buffer(call);
    const char *fault = tenon_encode(buffer, call->tool->output, out);
    if (fault)
        return tenon_fail(call, "its result has a value in '%s' that its schema does not allow.",
                          fault);
    tenon_string json = tenon_buffer_string(buffer);
    tenon_outcome outcome = result.outcome;
    result.outcome = TENON_OK;
    result = TENON_JOIN(call, tenon_text_of(call, json), result);
    if (result.outcome == TENON_OK && outcome == TENON_OK)
        result.structured = json;
    else if (result.outcome == TENON_OK)
        result.outcome = outcome;
    return result;
}

tenon_result tenon_call_run(tenon_call *call) {
    const tenon_tool *tool = call->tool;
    void *out = call->out = tool->output ? tenon_alloc(call, 1, tool->output->size) : NULL;
    if (tool->output && !out)
        return tenon_no_memory(call);

    tenon_result result = tool->invoke(call, call->toolset->state, call->args, out);
    return tenon_call_is_later(call) ? result : tenon_call_conclude(call, result);
}

/* A writer that went on past its question has acted, and a misreading fails any run. */
static bool can_run_again(const tenon_call *call, tenon_result result) {
    return call->misreading.outcome == TENON_OK &&
           (result.outcome != TENON_OK || call->tool->effect == TENON_READS);
}

tenon_result tenon_call_conclude(tenon_call *call, tenon_result result) {
    if (call->asking.question && !can_run_again(call, result)) {
        json_decref(call->asking.question);
        call->asking.question = NULL;
    }
    result = tenon_call_settle(call, result);
    bool has_message = result.outcome != TENON_OK && result.block_count;
    if (call->out && !has_message)
        return tenon_call_settle(call, add_structure(call, result, call->out));
    if (result.outcome != TENON_OK && !has_message)
        return tenon_result_error(call, result.outcome, "it gave no reason.");
    return result;
}

tenon_result tenon_call_timeout(tenon_call *call, const char *why) {
    const char *unit = call->limit == 1 ? "second" : "seconds";
    if (why)
        return tenon_result_error(call, TENON_TIMED_OUT,
                                  "it timed out after %g %s of waiting for %s, and was not run.",
                                  call->limit, unit, why);
    return tenon_result_error(
        call, TENON_TIMED_OUT, "it timed out after %g %s.%s", call->limit, unit,
        call->tool->effect == TENON_WRITES ? " It may still take effect: check before repeating it."
                                           : "");
}

void tenon_call_stop(tenon_call *call) {
    call->stop = true;
    if (call->wakeup)
        tenon_wakeup_send(call->wakeup);
}

void tenon_call_close(tenon_call *call) {
    tenon_wakeup_free(call->wakeup);
    tenon_arena_free(&call->arena);
    tenon_asking_free(&call->asking);
}
