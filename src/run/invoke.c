/* invoke.c - calling a tool with no server. */
#include <math.h>
#include <stdlib.h>

#include "run/execute.h"
#include "tool/registry.h"
#include "tool/result.h"

struct invocation {
    tenon_answer answer;
    tenon_registry *registry;
    tenon_call call;
    struct invocation *next; /* among the overdue */
};

/* Calls that were to be finished later, and were not by their deadline. Their callbacks may still
 * come. They are not freed from there, since that could have a toolset close on its own thread. */
static _Atomic(struct invocation *) overdue;

static void keep_overdue(struct invocation *invocation) {
    invocation->next = overdue;
    while (!atomic_compare_exchange_weak(&overdue, &invocation->next, invocation))
        continue;
}

static void invocation_free(struct invocation *invocation) {
    tenon_call_close(&invocation->call);
    tenon_registry_free(invocation->registry);
    free(invocation);
}

static void free_finished_overdue(void) {
    for (struct invocation *each = atomic_exchange(&overdue, NULL), *next; each; each = next) {
        next = each->next;
        if (each->call.later.is_finished)
            invocation_free(each);
        else
            keep_overdue(each);
    }
}

static struct invocation *invocation_create(tenon_registry *registry) {
    struct invocation *invocation = calloc(1, sizeof *invocation);
    if (invocation)
        invocation->registry = tenon_registry_retain(registry);
    return invocation;
}

/* Returns the invocation that has the answer: another, if the call is still in its author's hands.
 */
static struct invocation *await_finish(struct invocation *invocation) {
    tenon_call *call = &invocation->call;
    if (!tenon_call_await(call, tenon_call_deadline(call)))
        tenon_call_stop_later(call);
    struct invocation *spare =
        call->later.is_finished ? NULL : invocation_create(invocation->registry);
    if (!spare) {
        tenon_call_await(call, INFINITY);
        invocation->answer.result = call->later.result;
        return invocation;
    }
    tenon_call_open(&spare->call, call->tool, call->toolset, call->settings);
    spare->answer.result = tenon_call_timeout(&spare->call, NULL);
    keep_overdue(invocation);
    return spare;
}

static tenon_result run(tenon_call *call, const char *text) {
    tenon_json_error error = {.fault = TENON_JSON_INVALID};
    json_t *arguments =
        text && *text ? tenon_json_parse(tenon_string_of(text), 0, &error) : json_null();
    if (!arguments && error.fault != TENON_JSON_NO_MEMORY)
        return tenon_result_error(call, TENON_INVALID_ARGUMENTS, "its arguments are not JSON: %s",
                                  error.message);
    if (!tenon_json_take(call, arguments))
        return tenon_no_memory(call);
    if (!json_is_object(arguments) && !json_is_null(arguments))
        return tenon_result_error(call, TENON_INVALID_ARGUMENTS,
                                  "its arguments must be a JSON object.");

    tenon_result refusal;
    return tenon_call_decode(call, json_is_null(arguments) ? NULL : arguments, &refusal)
               ? tenon_execute(call)
               : refusal;
}

static tenon_result explain_unknown(tenon_call *call, const tenon_registry *registry,
                                    enum tenon_role role, const char *name) {
    tenon_buffer *text = tenon_call_buffer(call);
    if (role == TENON_ROLE_RESOURCE)
        tenon_buffer_printf(text, "Resource not found: %s", name);
    else
        tenon_registry_explain(text, registry, tenon_string_of(name));
    tenon_result result = tenon_text_of(call, tenon_buffer_string(text));
    result.outcome = TENON_UNKNOWN_TOOL;
    return result;
}

static const char *gather_text(tenon_call *call, const tenon_result *result) {
    tenon_buffer *text = tenon_call_buffer(call);
    for (size_t i = 0, texts = 0; i < result->block_count; i++) {
        const tenon_block *block = &result->blocks[i];
        if (block->kind != TENON_BLOCK_TEXT)
            continue;
        tenon_buffer_puts(text, texts++ ? "\n" : "");
        tenon_buffer_append(text, block->data.data, block->data.size);
    }
    return tenon_buffer_string(text).data;
}

static tenon_answer *with_text(struct invocation *invocation) {
    tenon_answer *answer = &invocation->answer;
    tenon_call *call = &invocation->call;
    if (!tenon_arena_failed(&call->arena))
        answer->text = gather_text(call, &answer->result);
    if (tenon_arena_failed(&call->arena)) {
        answer->result = tenon_no_memory(call);
        answer->text = call->no_memory_text;
    }
    return answer;
}

/* Without an `entry`, the answer is that there is no `name`. */
static tenon_answer *invoke(tenon_registry *registry, const tenon_entry *entry,
                            enum tenon_role role, const char *name, const char *arguments) {
    struct invocation *invocation = invocation_create(registry);
    if (!invocation)
        return NULL;
    tenon_answer *answer = &invocation->answer;
    tenon_call *call = &invocation->call;

    if (entry) {
        tenon_call_open(call, entry->tool, &entry->mount->toolset, entry->mount->settings);
        answer->result = run(call, arguments);
    } else {
        static const tenon_tool unknown = {.name = ""};
        call->tool = &unknown;
        answer->result = explain_unknown(call, registry, role, name);
    }
    return with_text(tenon_call_is_later(call) ? await_finish(invocation) : invocation);
}

tenon_answer *tenon_invoke(tenon_registry *registry, const char *name, const char *arguments) {
    const tenon_entry *entry = tenon_registry_find(registry, tenon_string_of(name));
    return invoke(registry, entry, TENON_ROLE_TOOL, name, arguments);
}

tenon_answer *tenon_invoke_resource(tenon_registry *registry, const char *uri) {
    json_t *variables = NULL;
    const tenon_entry *entry = tenon_registry_match(registry, tenon_string_of(uri), &variables);
    tenon_buffer text = {0};
    if (variables)
        tenon_json_write(&text, variables, 0);
    const char *arguments = tenon_buffer_string(&text).data;
    tenon_answer *answer = text.failed || (entry && !variables)
                               ? NULL
                               : invoke(registry, entry, TENON_ROLE_RESOURCE, uri, arguments);
    tenon_buffer_free(&text);
    json_decref(variables);
    return answer;
}

static tenon_result refuse_declaration(tenon_call *call, const tenon_tool *tool, const char *why) {
    call->tool = tool;
    return tenon_fail(call, "%s", why);
}

tenon_answer *tenon_invoke_tool(const tenon_tool *tool, void *state, const char *arguments) {
    tenon_error error;
    const tenon_toolset alone = {.name = "alone", .tools = &tool, .tool_count = 1, .state = state};
    tenon_registry *registry = tenon_registry_create((tenon_toolsets){&alone, 1}, &error);
    if (registry) {
        tenon_answer *answer = invoke(registry, tenon_registry_entry(registry, 0), tool->role,
                                      tenon_tool_key(tool), arguments);
        tenon_registry_free(registry);
        return answer;
    }

    struct invocation *invocation = calloc(1, sizeof *invocation);
    if (!invocation)
        return NULL;
    invocation->answer.result = refuse_declaration(&invocation->call, tool, error.message);
    invocation->answer.text = invocation->answer.result.blocks[0].data.data;
    return &invocation->answer;
}

void tenon_answer_free(tenon_answer *answer) {
    if (answer)
        invocation_free((struct invocation *)answer);
    if (overdue)
        free_finished_overdue();
}
