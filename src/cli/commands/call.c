/* call.c - the command that runs one tool: a job for the server's scheduler, on a loop that ends
 * with it. So the decoder, the middleware, the deadline and isolation are those a client meets. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/call/pairs.h"
#include "cli/call/progress.h"
#include "cli/commands/commands.h"
#include "cli/options/lookup.h"
#include "cli/service/service.h"
#include "export/plain.h"
#include "mcp/content.h"
#include "run/live.h"
#include "schema/type.h"
#include "stdio/loop.h"
#include "stdio/signals.h"
#include "tool/result.h"

TENON_STRUCT(call_options,
    defaulted(json, boolean, false, "Print the whole result, as a client gets it"));

struct caller {
    const tenon_service *service;
    bool as_json, writes;
    tenon_job job;
    tenon_scheduler scheduler;

    uv_loop_t loop;
    struct bell bell;
    uv_poll_t bell_poll;
    uv_prepare_t turn_end;
    uv_timer_t grace;
    tenon_stream input, output;

    tenon_buffer answer;
    int status;
};

static void draw_progress(tenon_job *job, const tenon_report *report) {
    (void)job;
    tenon_progress_bar_draw(report);
}

static void note_answer(tenon_job *job, const tenon_result *result) {
    struct caller *caller = ITEM_OF(job, struct caller, job);
    tenon_buffer *answer = &caller->answer;
    tenon_progress_bar_clear();
    if (caller->as_json)
        tenon_write_result(answer, job->call.tool, result);
    else
        tenon_write_plain(answer, result);
    if (answer->size ? answer->data[answer->size - 1] != '\n' : result->block_count > 0)
        tenon_buffer_putc(answer, '\n');
    caller->status = result->outcome == TENON_OK                  ? EXIT_SUCCESS
                     : result->outcome == TENON_INVALID_ARGUMENTS ? TENON_EXIT_USAGE
                                                                  : EXIT_FAILURE;
}

static void release(tenon_job *job) {
    (void)job;
}

static bool may_start(tenon_scheduler *scheduler) {
    (void)scheduler;
    return true;
}

static const tenon_job_hooks hooks = {draw_progress, note_answer, release, may_start};

static void on_bell(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct caller *caller = ITEM_OF(poll, struct caller, bell_poll);
    bell_quiet(&caller->bell);
    tenon_pool_deliver(&caller->scheduler.pool);
}

static void on_grace_over(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static void on_turn_end(uv_prepare_t *prepare) {
    struct caller *caller = ITEM_OF(prepare, struct caller, turn_end);
    tenon_scheduler *scheduler = &caller->scheduler;
    if (tenon_signals_ask_to_end() && !caller->job.answered)
        tenon_scheduler_cancel(&caller->job);
    tenon_scheduler_advance(scheduler);
    tenon_service_flush(caller->service);

    if (!scheduler->jobs)
        uv_stop(&caller->loop);
    else if (caller->job.answered && !uv_is_active((uv_handle_t *)&caller->grace))
        uv_timer_start(&caller->grace, on_grace_over, tenon_scheduler_grace(scheduler), 0);
}

/* A shell stops its own script only if the program died of the signal. */
static void obey_signal(void) {
    int number = tenon_signals_ask_to_end();
    if (number && signal(number, SIG_DFL) != SIG_ERR)
        raise(number);
}

static int show_answer(struct caller *caller) {
    bool is_error = caller->status != EXIT_SUCCESS && !caller->as_json;
    if (tenon_signals_ask_to_end() && caller->status != EXIT_SUCCESS)
        return caller->status;
    if (!tenon_buffer_reserve(&caller->answer, 0) || caller->answer.failed)
        return tenon_complain(
            caller->service->program,
            caller->writes ? "out of memory." TENON_MAY_HAVE_ACTED : "out of memory", EXIT_FAILURE);
    /* Until now descriptor 1 led to stderr, which is where an error stays. */
    if (!is_error && dup2(caller->output.fd, STDOUT_FILENO) < 0)
        return tenon_complain(caller->service->program, strerror(errno), EXIT_FAILURE);
    return tenon_print_take(caller->service->program, &caller->answer, caller->status);
}

static void run(struct caller *caller, const tenon_entry *entry) {
    const tenon_service *service = caller->service;
    uv_timer_init(&caller->loop, &caller->grace);
    uv_prepare_init(&caller->loop, &caller->turn_end);
    uv_prepare_start(&caller->turn_end, on_turn_end);
    uv_poll_start(&caller->bell_poll, UV_READABLE, on_bell);
    tenon_loop_started();
    tenon_live_attach(service->program->live, service->registry, &caller->bell);
    tenon_signals_catch(&caller->bell, &caller->output);

    tenon_scheduler_submit(&caller->scheduler, &caller->job, service->registry, entry);
    uv_run(&caller->loop, UV_RUN_DEFAULT);
    tenon_signals_release();
    caller->status = show_answer(caller);
    /* A handler that is still running must not see its state freed. */
    if (caller->scheduler.jobs) {
        obey_signal();
        _exit(caller->status);
    }
    tenon_live_detach(service->program->live);
    tenon_scheduler_close(&caller->scheduler);
}

/* Returns a libuv error, or 0 once the call has run. */
static int open_and_run(struct caller *caller, const tenon_entry *entry) {
    if (!tenon_streams_take(&caller->input, &caller->output, &caller->loop))
        return uv_translate_sys_error(errno);
    tenon_stream_restore(&caller->output);
    int error = uv_poll_init(&caller->loop, &caller->bell_poll, caller->bell.heard);
    if (!error && !tenon_scheduler_open(&caller->scheduler, &caller->loop, &caller->bell))
        error = UV_ENOMEM;
    if (!error)
        run(caller, entry);
    return error;
}

static size_t size_as_json(const json_t *arguments) {
    tenon_buffer text = {0};
    tenon_json_write(&text, arguments, 0);
    size_t size = text.failed ? SIZE_MAX : text.size;
    tenon_buffer_free(&text);
    return size;
}

static int call_entry(const tenon_service *service, const tenon_entry *entry, json_t *arguments,
                      const struct call_options *options) {
    struct caller caller = {
        .service = service,
        .as_json = options->json,
        .writes = entry->tool->effect == TENON_WRITES,
        .job = {.arguments = arguments,
                .size = size_as_json(arguments),
                .wants_progress = isatty(STDERR_FILENO)},
        .scheduler = {.hooks = &hooks,
                      .settings = service->settings,
                      .middleware = service->middleware,
                      .middleware_count = service->middleware_count,
                      .never_inline = true},
        .input.fd = -1,
        .output.fd = -1,
    };
    int error = caller.job.size == SIZE_MAX
                    ? UV_ENOMEM
                    : tenon_loop_open(&caller.loop, &caller.bell, service->program->name);
    if (!error) {
        error = open_and_run(&caller, entry);
        tenon_loop_close(&caller.loop, &caller.bell);
        close(caller.input.fd);
        close(caller.output.fd);
    }
    tenon_buffer_free(&caller.answer);
    return error ? tenon_complain(service->program, uv_strerror(error), EXIT_FAILURE)
                 : caller.status;
}

static json_t *read_arguments(const tenon_command_line *line, const tenon_tool *tool,
                              tenon_error *error) {
    tenon_arena *arena = &line->settings->arena;
    const char **words = tenon_arena_alloc(arena, line->argument_count, sizeof *words);
    if (!words) {
        tenon_error_set(error, "out of memory");
        return NULL;
    }
    size_t count = 0, first = line->first_word + 1;
    for (size_t i = 0; i < line->argument_count; i++)
        if (!line->arguments[i].field)
            words[count++] = line->arguments[i].text;
    return tenon_pairs_read(arena, tenon_tool_input(tool), words + first, count - first, error);
}

static int call_served(const tenon_service *service, const tenon_command_line *line) {
    const tenon_program *program = service->program;
    tenon_registry *admitted =
        tenon_registry_admit(service->registry, service->middleware, service->middleware_count);
    if (!admitted)
        return tenon_complain(program, "out of memory", EXIT_FAILURE);

    const char *name = tenon_command_line_tool(line);
    const tenon_entry *entry = tenon_registry_find(admitted, tenon_string_of(name));
    tenon_error error;
    json_t *arguments = entry ? read_arguments(line, entry->tool, &error) : NULL;
    int status = !entry       ? tenon_refuse_tool(program, line, name)
                 : !arguments ? tenon_complain(program, error.message, TENON_EXIT_USAGE)
                              : call_entry(service, entry, arguments, line->command_options);
    tenon_registry_free(admitted);
    return status;
}

static int call(const tenon_program *program, const tenon_command_line *line) {
    if (!tenon_command_line_tool(line))
        return tenon_complain(program, "call needs a TOOL; the command list shows them",
                              TENON_EXIT_USAGE);
    int status = tenon_with_service(program, line, call_served);
    obey_signal();
    return status;
}

const tenon_command tenon_call_command = {
    .name = "call",
    .words = "TOOL [KEY=VALUE...]",
    .doc = "Run one tool. A VALUE can be @FILE, or @- for stdin. With --help, describe the tool",
    .options = &tenon__struct_call_options,
    .names_tool = true,
    .by_hand = true,
    .run = call,
};
