/* isolate_parent.c - the parent's side of an isolated call. */
#include "run/isolate.h"

#include <errno.h>
#include <math.h>

#include "os/process.h"
#include "os/system.h"
#include "tool/result.h"
#include "json/write.h"

enum { MOST_PRINTED = 256 };

struct child {
    tenon_call *call;
    tenon_buffer *line, *printed; /* what has come so far on its channel, and on its stdout */
    bool has_result;
    tenon_result result;
};

static tenon_string describe_call(tenon_call *call) {
    tenon_buffer *line = tenon_call_buffer(call);
    tenon_buffer_putc(line, '{');
    tenon_json_write_member(line, "tool", tenon_tool_key(call->tool));
    tenon_json_write_key(line, "deadline");
    tenon_buffer_number(line, tenon_call_deadline(call) < 1e18 ? tenon_call_deadline(call) : 1e18);
    tenon_buffer_puts(line, call->on_progress ? ",\"progress\":true,\"roots\":" : ",\"roots\":");
    tenon_json_write(line, call->roots, 0);
    tenon_buffer_printf(line, ",\"forms\":%d,\"answers\":", (int)call->asking.forms);
    tenon_json_write(line, call->asking.answers, 0);
    tenon_json_write_key(line, "arguments");
    tenon_json_write(line, call->arguments, 0);
    tenon_buffer_puts(line, "}\n");
    return tenon_buffer_string(line);
}

static void read_line(struct child *child, tenon_string line) {
    tenon_call *call = child->call;
    if (line.data[0] != '{') {
        child->has_result = true;
        child->result = tenon_string_is(line, TENON_ISOLATED_NO_MEMORY)
                            ? tenon_no_memory(call)
                            : tenon_fail(call, "%.*s.", (int)line.size, line.data);
        return;
    }
    tenon_json_error error;
    json_t *message = tenon_json_parse(line, 0, &error);
    errno = 0; /* unpacking needs memory too */
    double done, total;
    const char *text = NULL;
    if (json_unpack(message, "{s:F, s:F, s?s}", "done", &done, "total", &total, "message", &text) ==
        0) {
        tenon_progress(call, done, total, text);
        json_decref(message);
        return;
    }
    child->has_result = true;
    call->asking.question = json_incref(json_object_get(message, "question"));
    call->asking.needs_forms = json_object_get(message, "needs_forms");
    if (!message || !tenon_json_take(call, message) ||
        !tenon_result_unpack(call, message, &child->result))
        child->result = tenon_fail(call, "its result could not be read: %s.%s",
                                   !message          ? error.message
                                   : errno == ENOMEM ? "out of memory"
                                                     : "it is malformed",
                                   tenon_caveat_for(call->tool));
}

static bool receive(void *context, enum tenon_process_stream stream, tenon_string bytes) {
    struct child *child = context;
    tenon_buffer *line = child->line;
    if (stream == TENON_STDOUT && child->printed->size < MOST_PRINTED)
        tenon_buffer_append(child->printed, bytes.data, bytes.size);

    while (stream == TENON_STDIN && bytes.size && !child->has_result) {
        const char *end = memchr(bytes.data, '\n', bytes.size);
        size_t size = end ? (size_t)(end - bytes.data) : bytes.size, taken = size + (end != NULL);
        tenon_buffer_append(line, bytes.data, size);
        bytes = (tenon_string){bytes.data + taken, bytes.size - taken};
        if (!line->failed && (end || line->size > TENON_JSON_MAX_BYTES)) {
            read_line(child, tenon_buffer_string(line));
            line->size = 0;
        }
    }
    return !child->has_result && !line->failed;
}

static void continue_in_fork(void *child) {
    tenon_isolated_continue(((struct child *)child)->call);
}

/* Returns an errno, or 0. */
static int start(struct child *child, tenon_process **process) {
    tenon_call *call = child->call;
    tenon_process_options options = {.own_group = true,
                                     .streams = {[TENON_STDIN].kind = TENON_REDIRECT_CHANNEL,
                                                 [TENON_STDERR].kind = TENON_REDIRECT_INHERIT},
                                     .receive = receive,
                                     .context = child};
    if (!call->argv)
        return tenon_process_fork(&options, continue_in_fork, process);

    char program[TENON_PATH_MAX];
    const char *variables[] = {
        tenon_format(call, TENON_ISOLATED_VARIABLE "=%s", call->toolset->name), NULL};
    options.program = program;
    options.arguments = (const char *const *)call->argv;
    options.variables = variables;
    options.input = describe_call(call);
    if (tenon_arena_failed(&call->arena))
        return ENOMEM;
    if (!tenon_system_own_program(program, sizeof program))
        return ENOENT;
    return tenon_process_start(&options, process);
}

static tenon_result explain_death(tenon_call *call, const tenon_process_status *status) {
    static const char *const crashes[][2] = {
        {"SIGSEGV", ", a segmentation fault"},
        {"SIGABRT", ": it aborted"},
        {"SIGBUS", ", a bus error"},
        {"SIGFPE", ", an arithmetic fault"},
        {"SIGILL", ", an illegal instruction"},
        {"SIGKILL", ", perhaps for using too much memory"},
    };
    const char *caveat = tenon_caveat_for(call->tool);
    if (!status->signal)
        return tenon_fail(call, "its process exited with status %d before it gave a result.%s",
                          status->code, caveat);
    for (size_t i = 0; i < TENON_COUNT(crashes); i++)
        if (strcmp(status->signal_name, crashes[i][0]) == 0)
            return tenon_fail(call, "its process crashed with %s%s.%s", crashes[i][0],
                              crashes[i][1], caveat);
    return tenon_fail(call, "its process was ended by signal %d.%s", status->signal, caveat);
}

static tenon_result await_result(struct child *child, tenon_process *process) {
    tenon_call *call = child->call;
    int error = tenon_process_wait(process, call, INFINITY);
    tenon_process_stop(process, 0);
    if (error)
        return tenon_stopped(call);
    if (!child->has_result)
        return explain_death(call, tenon_process_get_status(process));
    if (child->printed->size)
        return tenon_fail(call, "it printed to stdout, where a tool must not write: '%s'",
                          tenon_excerpt(call, tenon_buffer_string(child->printed)));
    return child->result;
}

tenon_result tenon_isolate(tenon_call *call) {
    struct child child = {
        .call = call, .line = tenon_call_buffer(call), .printed = tenon_call_buffer(call)};
    tenon_process *process = NULL;
    int error = start(&child, &process);
    tenon_result result =
        error == ENOTSUP
            ? tenon_fail(call, "it runs in a process of its own, which on this system only a "
                               "program that serves through tenon_main can start.")
        : error ? tenon_fail(call, "its process could not be started: %s.", strerror(error))
                : await_result(&child, process);
    tenon_process_free(process);
    return tenon_call_settle(call, result);
}
