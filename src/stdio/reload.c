#include "stdio/reload.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/spawn.h"
#include "base/system.h"
#include "stdio/handover.h"

enum { LOOK_MILLISECONDS = 100, TRIAL_SECONDS = 10, STRAGGLER_SECONDS = 2 };

#define TRIAL_ID "\"id\":\"trial\""

static void decline(tenon_reload *reload, const char *why) {
    tenon_log(reload->session->service->program->name,
              "the new '%s' cannot take over, so the old program goes on: %s", reload->path, why);
    reload->stage = RELOAD_IDLE;
}

/* With the path in argv[0], the next program need not look for it. NULL without memory. */
static char **arguments_for(const tenon_reload *reload, tenon_arena *arena) {
    char **own = reload->session->service->settings->argv;
    size_t count = 0;
    while (own[count])
        count++;
    char **argv = tenon_arena_alloc(arena, count + 1, sizeof *argv);
    for (size_t i = 0; argv && i < count; i++)
        argv[i] = i ? own[i] : (char *)reload->path;
    return argv;
}

/* Returns an errno, or 0. */
static int spawn_trial(tenon_reload *reload, int handover) {
    int unmade = tenon_file_create_scratch(&reload->trial_output);
    if (unmade)
        return unmade;
    tenon_arena arena = {0};
    const tenon_launch launch = {.program = reload->path,
                                 .argv = arguments_for(reload, &arena),
                                 .environment =
                                     tenon_handover_environment(&arena, TENON_HANDOVER_OF_TRIAL),
                                 .streams = {handover, reload->trial_output, STDERR_FILENO}};
    int error = launch.argv && launch.environment ? tenon_spawn(&reload->trial, &launch) : ENOMEM;
    tenon_arena_free(&arena);
    if (error)
        close(reload->trial_output);
    return error;
}

static void begin_trial(tenon_reload *reload) {
    if (tenon_system_program_is_cut_short(reload->path)) {
        decline(reload, "it is only partly written");
        return;
    }
    const char *request = "{\"jsonrpc\":\"2.0\"," TRIAL_ID ",\"method\":\"tools/list\"}\n";
    int handover =
        tenon_handover_write(reload->session, tenon_string_of(request), (tenon_string){0});
    int error = handover < 0 ? errno : spawn_trial(reload, handover);
    if (handover >= 0)
        close(handover);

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
    if (reload->trial) {
        kill(reload->trial, SIGKILL);
        waitpid(reload->trial, NULL, 0);
    }
    close(reload->trial_output);
    reload->stage = RELOAD_IDLE;
}

static const char *fault_of_trial(const tenon_reload *reload, int status) {
    if (WIFSIGNALED(status))
        return "it crashed";
    if (WEXITSTATUS(status) != 0)
        return "it exited with an error";
    tenon_buffer output = {0};
    int error = tenon_file_read_all(reload->trial_output, SIZE_MAX, &output);
    const char *fault = error ? strerror(error) : NULL;
    const char *said = tenon_buffer_string(&output).data;
    if (!fault && !strstr(said, TRIAL_ID ",\"result\""))
        fault =
            strstr(said, "out of memory") ? "it ran out of memory" : "it did not list its tools";
    tenon_buffer_free(&output);
    return fault;
}

static void judge_trial(tenon_reload *reload) {
    int status = 0;
    if (waitpid(reload->trial, &status, WNOHANG) != 0)
        reload->trial = 0;
    else if (tenon_clock() - reload->since < TRIAL_SECONDS)
        return;
    const char *fault = reload->trial ? "it hung" : fault_of_trial(reload, status);
    end_trial(reload);
    if (fault) {
        decline(reload, fault);
        return;
    }
    reload->stage = RELOAD_READY;
    reload->since = tenon_clock();
    if (reload->session->scheduler.jobs)
        tenon_log(reload->session->service->program->name,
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

/* While a call from before is unanswered, lines are served as ever, so that it can be cancelled.
 * So are they while calls wait for the client's roots, which come in a line. */
bool tenon_reload_holds_input(const tenon_reload *reload) {
    if (reload->stage != RELOAD_READY)
        return false;
    const tenon_scheduler *scheduler = &reload->session->scheduler;
    return !list_is_empty(&scheduler->unanswered) && !scheduler->roots_due &&
           ITEM_OF(scheduler->unanswered.next, tenon_job, unanswered)->call.started > reload->since;
}

/* A reader that was told to stop, and has not, is not waited for long. A writer always is. */
bool tenon_reload_is_due(const tenon_reload *reload) {
    if (reload->stage != RELOAD_READY)
        return false;
    const tenon_scheduler *scheduler = &reload->session->scheduler;
    return !scheduler->jobs ||
           (list_is_empty(&scheduler->unanswered) && !scheduler->running_writers &&
            tenon_clock() - reload->since > STRAGGLER_SECONDS);
}

/* Returns the errno of its failure. */
static int execute(const tenon_reload *reload, tenon_stream *input, tenon_stream *output,
                   int handover) {
    tenon_arena arena = {0};
    char **argv = arguments_for(reload, &arena);
    char **environment = tenon_handover_environment(&arena, handover);
    errno = ENOMEM;
    if (argv && environment && fcntl(handover, F_SETFD, 0) == 0 &&
        tenon_streams_give_back(input, output))
        execve(reload->path, argv, environment);
    int error = errno;
    tenon_streams_take_again(output);
    tenon_arena_free(&arena);
    return error;
}

void tenon_reload_now(tenon_reload *reload, tenon_stream *input, tenon_stream *output,
                      tenon_string unserved) {
    const tenon_session *session = reload->session;
    tenon_string unsent = {session->out.size ? session->out.data + session->sent : NULL,
                           session->out.size - session->sent};
    int handover = tenon_handover_write(session, unserved, unsent);
    if (handover < 0) {
        decline(reload, strerror(errno));
        return;
    }
    /* One last look, since only the file that passed the trial may be started. */
    if (!notice_change(reload))
        decline(reload, strerror(execute(reload, input, output, handover)));
    close(handover);
}
