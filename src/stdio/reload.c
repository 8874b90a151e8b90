#include "stdio/reload.h"

#include <errno.h>

#include "base/log.h"
#include "os/streams.h"
#include "os/system.h"

enum { LOOK_MILLISECONDS = 100, TRIAL_SECONDS = 10, STRAGGLER_SECONDS = 2 };

#define VARIABLE "TENON_HANDOVER"
#define TRIAL_ID "\"id\":\"trial\""
#define NO_MEMORY_CODE "\"code\":-32603"

static void decline(tenon_reload *reload, const char *why) {
    tenon_log(reload->session->server->service->program->name,
              "the new '%s' cannot take over, so the old program goes on: %s", reload->path, why);
    reload->stage = RELOAD_IDLE;
}

/* With the path in argv[0], the next program need not look for it. NULL without memory. */
static const char **arguments_for(const tenon_reload *reload, tenon_arena *arena) {
    char **own = reload->session->server->service->settings->argv;
    size_t count = 0;
    while (own[count])
        count++;
    const char **argv = tenon_arena_alloc(arena, count + 1, sizeof *argv);
    for (size_t i = 0; argv && i < count; i++)
        argv[i] = i ? own[i] : reload->path;
    return argv;
}

/* These two return an errno, or 0. Close `file` in either case. */
static int write_handover(const tenon_reload *reload, const char *input, tenon_file *file) {
    tenon_buffer saved = {0};
    tenon_session_save(reload->session, input, &saved);
    int error = saved.failed ? ENOMEM : tenon_file_create_scratch(file);
    if (!error)
        error = tenon_file_write(*file, TENON_AT_POSITION, tenon_buffer_string(&saved));
    tenon_buffer_free(&saved);
    return error;
}

static int start_trial(tenon_reload *reload, tenon_file file) {
    tenon_arena arena = {0};
    const tenon_process_options options = {.program = reload->path,
                                           .arguments = arguments_for(reload, &arena),
                                           .variables = (const char *const[]){VARIABLE "=0", NULL},
                                           .streams = {{TENON_REDIRECT_FILE, file},
                                                       {TENON_REDIRECT_FILE, reload->trial_output},
                                                       {.kind = TENON_REDIRECT_INHERIT}}};
    int error = options.arguments ? tenon_process_start(&options, &reload->trial) : ENOMEM;
    tenon_arena_free(&arena);
    return error;
}

static void begin_trial(tenon_reload *reload) {
    if (tenon_system_program_is_cut_short(reload->path)) {
        decline(reload, "it is only partly written");
        return;
    }
    const char *request = "{\"jsonrpc\":\"2.0\"," TRIAL_ID ",\"method\":\"tools/list\"}\n";
    tenon_file handover = TENON_NO_FILE;
    int error = write_handover(reload, request, &handover);
    if (!error && !(error = tenon_file_create_scratch(&reload->trial_output)) &&
        (error = start_trial(reload, handover)))
        tenon_file_close(&reload->trial_output);
    tenon_file_close(&handover);

    if (!error) {
        reload->stage = RELOAD_ON_TRIAL;
        reload->since = tenon_clock();
    } else if (error != ETXTBSY) { /* its writer still has it open, so the next look tries again */
        decline(reload, strerror(error));
    }
}

static void end_trial(tenon_reload *reload) {
    if (reload->stage != RELOAD_ON_TRIAL)
        return;
    tenon_process_free(reload->trial);
    tenon_file_close(&reload->trial_output);
    reload->stage = RELOAD_IDLE;
}

static const char *fault_of_trial(const tenon_reload *reload) {
    const tenon_process_status *status = tenon_process_get_status(reload->trial);
    if (!status->has_ended)
        return "it hung";
    if (status->code)
        return status->signal ? "it crashed" : "it exited with an error";
    tenon_buffer output = {0};
    int error = tenon_file_read_all(reload->trial_output, SIZE_MAX, &output);
    const char *fault = error ? strerror(error) : NULL;
    const char *said = tenon_buffer_string(&output).data;
    if (!fault && !strstr(said, TRIAL_ID ",\"result\""))
        fault = strstr(said, NO_MEMORY_CODE) ? "it ran out of memory" : "it did not list its tools";
    tenon_buffer_free(&output);
    return fault;
}

static void judge_trial(tenon_reload *reload) {
    if (tenon_process_wait(reload->trial, NULL, 0) && tenon_clock() - reload->since < TRIAL_SECONDS)
        return;
    const char *fault = fault_of_trial(reload);
    end_trial(reload);
    if (fault) {
        decline(reload, fault);
        return;
    }
    reload->stage = RELOAD_READY;
    reload->since = tenon_clock();
    if (reload->session->client.jobs)
        tenon_log(reload->session->server->service->program->name,
                  "the new '%s' is waiting for the calls in flight", reload->path);
}

/* A change starts everything over. A missing file is seen as all zeros, and waited for. */
static bool notice_change(tenon_reload *reload) {
    tenon_file_info now;
    bool exists = !tenon_path_describe(reload->path, &now);
    if (exists && tenon_file_is_unchanged(&reload->seen, &now))
        return false;
    end_trial(reload);
    reload->seen = now;
    reload->stage = exists ? RELOAD_SETTLING : RELOAD_IDLE;
    return true;
}

static void on_look(uv_timer_t *timer) {
    tenon_reload *reload = ITEM_OF(timer, tenon_reload, timer);
    if (notice_change(reload))
        return;
    if (reload->stage == RELOAD_SETTLING)
        begin_trial(reload);
    else if (reload->stage == RELOAD_ON_TRIAL)
        judge_trial(reload);
}

void tenon_reload_watch(tenon_reload *reload, const char *path, const tenon_session *session,
                        uv_loop_t *loop) {
    *reload = (tenon_reload){.path = path, .session = session};
    /* The file that runs, which may already be other than the one at the path. */
    char running[TENON_PATH_MAX];
    if (!tenon_system_own_program(running, sizeof running) ||
        tenon_path_describe(running, &reload->seen))
        tenon_path_describe(path, &reload->seen);
    uv_timer_init(loop, &reload->timer);
    uv_timer_start(&reload->timer, on_look, LOOK_MILLISECONDS, LOOK_MILLISECONDS);
}

void tenon_reload_close(tenon_reload *reload) {
    end_trial(reload);
}

/* While a call from before is unanswered, which may be for long, others are served as ever. */
bool tenon_reload_holds_calls(const tenon_reload *reload) {
    if (reload->stage != RELOAD_READY)
        return false;
    const tenon_client *client = &reload->session->client;
    return !list_is_empty(&client->unanswered) &&
           ITEM_OF(client->unanswered.next, tenon_job, unanswered)->call.started > reload->since;
}

/* A reader that was told to stop, and has not, is not waited for long. A writer always is. */
static bool is_due(const tenon_reload *reload) {
    if (reload->stage != RELOAD_READY || !tenon_session_can_be_saved(reload->session))
        return false;
    const tenon_client *client = &reload->session->client;
    return !client->jobs ||
           (list_is_empty(&client->unanswered) && !client->scheduler->running_writers &&
            tenon_clock() - reload->since > STRAGGLER_SECONDS);
}

/* Returns the errno of its failure. */
static int become_new_program(const tenon_reload *reload, tenon_file handover) {
    tenon_arena arena = {0};
    const char **arguments = arguments_for(reload, &arena);
    int error = arguments ? tenon_streams_give_back() : ENOMEM;
    if (!error)
        error = tenon_system_become(arguments, VARIABLE, handover);
    tenon_streams_take_again();
    tenon_arena_free(&arena);
    return error;
}

void tenon_reload_if_due(tenon_reload *reload) {
    if (!is_due(reload))
        return;
    tenon_server_flush(reload->session->server);
    tenon_file handover = TENON_NO_FILE;
    int error = write_handover(reload, NULL, &handover);
    /* One last look, since only the file that passed the trial may be started. */
    if (!error && !notice_change(reload))
        error = become_new_program(reload, handover);
    if (error)
        decline(reload, strerror(error));
    tenon_file_close(&handover);
}

tenon_file tenon_reload_claim_handover(void) {
    return tenon_system_claim_file(VARIABLE);
}

const char *tenon_reload_take_over(tenon_session *session, tenon_file handover) {
    tenon_buffer saved = {0};
    errno = tenon_file_read_all(handover, SIZE_MAX, &saved);
    const char *fault = NULL;
    if (errno || !tenon_session_resume(session, tenon_buffer_string(&saved)))
        fault = tenon_is_shortage(errno) ? strerror(errno)
                                         : "the old program's session could not be read";
    tenon_buffer_free(&saved);
    if (handover != TENON_HANDOVER_OF_TRIAL)
        tenon_file_close(&handover);
    return fault;
}
