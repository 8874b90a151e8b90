/* call.c - the command that runs one tool: a job for the server's scheduler, on a loop that ends
 * with it. So the decoder, the middleware, the deadline and isolation are those a client meets. */
#include <errno.h>
#include <stdlib.h>

#include "cli/call/pairs.h"
#include "cli/call/progress.h"
#include "cli/commands/commands.h"
#include "cli/options/lookup.h"
#include "cli/service/service.h"
#include "export/plain.h"
#include "mcp/methods/content.h"
#include "os/signals.h"
#include "os/streams.h"
#include "schema/type.h"
#include "stdio/loop.h"
#include "tool/result.h"

TENON_STRUCT(call_options,
    defaulted(json, boolean, false, "Print the whole result, as a client gets it"));

struct caller {
    tenon_loop loop;
    tenon_client client;
    const tenon_entry *entry; /* until the job is submitted */
    tenon_job job;
    bool as_json, writes;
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

static bool is_backed_up(const tenon_client *client) {
    (void)client;
    return false;
}

static const tenon_job_hooks hooks = {draw_progress, note_answer, release, is_backed_up, NULL};

static enum tenon_loop_state take_turn(tenon_loop *loop) {
    struct caller *caller = ITEM_OF(loop, struct caller, loop);
    if (caller->entry)
        tenon_client_submit(&caller->client, &caller->job, loop->server.registry, caller->entry);
    caller->entry = NULL;
    if (tenon_signals_ask_to_end() && !caller->job.answered)
        tenon_job_cancel(&caller->job);
    tenon_server_advance(&loop->server);
    return caller->job.answered ? TENON_LOOP_DONE : TENON_LOOP_WORKING;
}

static int show_answer(struct caller *caller) {
    const tenon_program *program = caller->loop.server.service->program;
    bool is_error = caller->status != EXIT_SUCCESS && !caller->as_json;
    if (tenon_signals_ask_to_end() && caller->status != EXIT_SUCCESS)
        return caller->status;
    if (!tenon_buffer_reserve(&caller->answer, 0) || caller->answer.failed)
        return tenon_complain(
            program, caller->writes ? "out of memory." TENON_MAY_HAVE_ACTED : "out of memory",
            EXIT_FAILURE);
    /* Until now stdout led to stderr, which is where an error stays. */
    int error = is_error ? 0 : tenon_streams_give_back();
    return error ? tenon_complain(program, strerror(error), EXIT_FAILURE)
                 : tenon_print_take(program, &caller->answer, caller->status);
}

static size_t size_as_json(const json_t *arguments) {
    tenon_buffer text = {0};
    tenon_json_write(&text, arguments, 0);
    size_t size = text.failed ? SIZE_MAX : text.size;
    tenon_buffer_free(&text);
    return size;
}

static int run(struct caller *caller, json_t *arguments) {
    tenon_server *server = &caller->loop.server;
    caller->writes = caller->entry->tool->effect == TENON_WRITES;
    caller->job = (tenon_job){.arguments = arguments,
                              .size = size_as_json(arguments),
                              .wants_progress = tenon_stream_is_terminal(TENON_STDERR)};
    int error = caller->job.size == SIZE_MAX ? ENOMEM : tenon_streams_take();
    if (error)
        return tenon_complain(server->service->program, strerror(error), EXIT_FAILURE);

    server->scheduler.never_inline = true;
    tenon_client_open(&caller->client, &server->scheduler, &hooks);
    bool has_returned = tenon_loop_run(&caller->loop, take_turn);
    int status = show_answer(caller);
    if (!has_returned) {
        tenon_signals_obey();
        _Exit(status);
    }
    tenon_client_close(&caller->client);
    tenon_buffer_free(&caller->answer);
    return status;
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
    const struct call_options *options = line->command_options;
    struct caller caller = {.as_json = options->json};
    int fault = tenon_loop_open(&caller.loop, service);
    if (fault)
        return tenon_complain(program, strerror(fault), EXIT_FAILURE);

    const char *name = tenon_command_line_tool(line);
    const tenon_entry *entry = caller.entry =
        tenon_registry_find(caller.loop.server.registry, tenon_string_of(name));
    tenon_error error;
    json_t *arguments = entry ? read_arguments(line, entry->tool, &error) : NULL;
    int status = !entry       ? tenon_refuse_tool(program, line, name)
                 : !arguments ? tenon_complain(program, error.message, TENON_EXIT_USAGE)
                              : run(&caller, arguments);
    tenon_loop_close(&caller.loop);
    return status;
}

static int call(const tenon_program *program, const tenon_command_line *line) {
    if (!tenon_command_line_tool(line))
        return tenon_complain(program, "call needs a TOOL; the command list shows them",
                              TENON_EXIT_USAGE);
    int status = tenon_with_service(program, line, call_served);
    tenon_signals_obey();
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
