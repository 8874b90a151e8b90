/* isolate_child.c - the child's side of an isolated call. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/parent.h"
#include "run/isolate.h"
#include "tool/result.h"
#include "json/write.h"

/* What the parent reports as the exit status when the child cannot even say why. */
enum { CANNOT_SERVE = 126 };

static void send_all(tenon_string bytes) {
    if (tenon_parent_send(bytes))
        _Exit(CANNOT_SERVE);
}

/* Needs no memory, since that may be what is lacking. */
static _Noreturn void give_up(const char *what, const char *why) {
    send_all(tenon_string_of(what));
    send_all(tenon_string_of(why));
    send_all(tenon_string_of("\n"));
    _Exit(0);
}

static _Noreturn void give_up_without_memory(void) {
    give_up("", TENON_ISOLATED_NO_MEMORY);
}

/* Frees the line. Without memory, sends none of it and returns false. */
static bool send_line(tenon_buffer *line) {
    tenon_buffer_putc(line, '\n');
    bool whole = !line->failed;
    send_all(tenon_buffer_string(line));
    tenon_buffer_free(line);
    return whole;
}

static void send_progress(tenon_call *call, const tenon_report *report) {
    (void)call;
    tenon_buffer line = {0};
    tenon_buffer_puts(&line, "{\"done\":");
    tenon_buffer_number(&line, report->done);
    tenon_json_write_key(&line, "total");
    tenon_buffer_number(&line, report->total);
    tenon_json_write_member(&line, "message", report->message);
    tenon_buffer_putc(&line, '}');
    send_line(&line); /* a report may be lost */
}

/* Adds members to the object that `line` ends with. */
static void add_question(tenon_buffer *line, const tenon_asking *asking) {
    line->size -= !line->failed;
    if (asking->question) {
        tenon_json_write_key(line, "question");
        tenon_json_write(line, asking->question, 0);
    }
    tenon_buffer_puts(line, asking->needs_forms ? ",\"needs_forms\":true}" : "}");
}

/* The mount is closed before the result goes, because the parent kills this process on reading it.
 */
static _Noreturn void send_result_and_exit(const tenon_result *result, tenon_call *call,
                                           tenon_mount *mount) {
    tenon_buffer line = {0};
    tenon_result_pack(&line, result);
    add_question(&line, &call->asking);
    if (mount)
        tenon_call_close(call);
    tenon_mount_free(mount);
    fflush(stdout);
    if (!send_line(&line))
        give_up_without_memory();
    _Exit(0);
}

static void take_channel(void) {
    int error = tenon_parent_connect();
    if (error)
        give_up("its process could not be started: ", strerror(error));
}

static _Noreturn void run(tenon_call *call, tenon_mount *mount) {
    if (tenon_parent_watch())
        give_up("its process could not start a thread: ", "out of memory, or of processes");
    tenon_result result = tenon_call_run_to_end(call);
    send_result_and_exit(&result, call, mount);
}

void tenon_isolated_continue(tenon_call *call) {
    take_channel();
    call->on_progress = call->on_progress ? send_progress : NULL;
    run(call, NULL);
}

static json_t *read_request(void) {
    tenon_buffer line = {0};
    while (!line.size || line.data[line.size - 1] != '\n') {
        int fault = tenon_parent_receive(&line);
        if (fault == ENOMEM)
            give_up_without_memory();
        if (fault)
            _Exit(CANNOT_SERVE);
    }
    tenon_json_error error;
    json_t *request = tenon_json_parse((tenon_string){line.data, line.size}, 0, &error);
    if (!request)
        give_up("its process could not read its arguments: ", error.message);
    tenon_buffer_free(&line);
    return request;
}

static _Noreturn void decline(const char *why) {
    give_up("its process could not open it: ", why);
}

static const tenon_tool *find_tool(const tenon_toolset *toolset, const char *name) {
    for (size_t i = 0; i < toolset->tool_count; i++) {
        const tenon_tool *tool = toolset->tools[i];
        const tenon_tool *handlers[] = {tool, tool->lister, tool->completer};
        for (size_t each = 0; each < TENON_COUNT(handlers); each++)
            if (handlers[each] && strcmp(tenon_tool_key(handlers[each]), name) == 0)
                return handlers[each];
    }
    decline("the program, started again, has no such tool");
}

void tenon_isolated_serve(tenon_mount *mount, const tenon_error *why_not) {
    take_channel();
    if (!mount)
        decline(why_not->message);
    const char *name;
    double deadline;
    int wants_progress = false, forms;
    json_t *request = read_request(), *roots, *answers, *arguments;
    if (json_unpack(request, "{s:s, s:F, s?b, s:o, s:i, s:o, s:o}", "tool", &name, "deadline",
                    &deadline, "progress", &wants_progress, "roots", &roots, "forms", &forms,
                    "answers", &answers, "arguments", &arguments) < 0)
        give_up_without_memory(); /* the parent wrote it, so nothing else can be wrong */

    tenon_call call;
    tenon_call_open(&call, find_tool(&mount->toolset, name), &mount->toolset, mount->settings);
    if (!tenon_json_take(&call, request))
        give_up_without_memory();
    call.limit = deadline - call.started;
    call.asking = (tenon_asking){.forms = (enum tenon_forms)forms, .answers = json_incref(answers)};
    call.on_progress = wants_progress ? send_progress : NULL;
    if (json_is_array(roots) &&
        !(call.folders = tenon_settings_roots_create(mount->settings, roots)))
        give_up_without_memory();
    tenon_result refusal;
    if (!tenon_call_decode(&call, json_is_null(arguments) ? NULL : arguments, &refusal))
        send_result_and_exit(&refusal, &call, mount);
    run(&call, mount);
}
