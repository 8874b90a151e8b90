/* server.c - the loop. Its callbacks only note what happened; each turn then ends in one place,
 * which serves the lines, starts the calls, and writes all that turn's replies at once. */
#include "stdio/server.h"

#include <errno.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/system.h"
#include "stdio/handover.h"
#include "stdio/lines.h"
#include "stdio/loop.h"
#include "stdio/reload.h"
#include "stdio/signals.h"
#include "stdio/trace.h"

/* A large message may have left much memory with the allocator. That goes back to the system once
 * no other has come for a while, so that a run of them does not pay for it each time. */
enum { LARGE = 64 << 10, TIDY_MILLISECONDS = 1000 };

struct server {
    uv_loop_t loop;
    tenon_session session;
    tenon_stream input, output;
    tenon_lines lines;
    tenon_log_file *trace; /* or NULL */
    tenon_reload reload;
    struct bell bell;
    uv_poll_t bell_poll;
    uv_prepare_t turn_end;
    uv_idle_t file_reader;
    uv_timer_t grace, tidying;
    enum { SERVING, DRAINING, ABANDONING } phase;
    bool output_lost, saw_large;
    int status;
};

static void fail(struct server *server, const char *what, const char *why) {
    tenon_log(server->session.service->program->name, "%s: %s", what, why);
    server->status = EXIT_FAILURE;
}

/* Returns whether there was any. */
static bool read_input(struct server *server) {
    tenon_string fresh = tenon_lines_read(&server->lines, &server->input, &server->session);
    tenon_trace_bytes(server->trace, "in", fresh);
    server->saw_large |= server->lines.bytes.size > LARGE;
    return fresh.size > 0;
}

static void on_file_turn(uv_idle_t *idle) {
    read_input(idle->loop->data);
}

/* If the poll failed, so will the read or the write, which says what to make of that. */
static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    read_input(poll->loop->data);
}

static void on_writable(uv_poll_t *poll, int status, int events) {
    (void)poll, (void)status, (void)events;
}

static void on_bell(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct server *server = poll->loop->data;
    bell_quiet(&server->bell);
    tenon_pool_deliver(&server->session.scheduler.pool);
}

static void on_grace_over(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

/* Returns whether anything was written. */
static bool write_replies(struct server *server) {
    tenon_session *session = &server->session;
    tenon_buffer *out = &session->out;
    size_t unsent = out->size - session->sent;
    if (!unsent)
        return false;
    if (unsent > LARGE) {
        tenon_stream_widen(&server->output);
        server->saw_large = true;
    }

    ssize_t size = server->output_lost
                       ? (ssize_t)unsent
                       : write(server->output.fd, out->data + session->sent, unsent);
    if (size < 0 && (errno == EAGAIN || errno == EINTR))
        return errno == EINTR;
    if (size < 0) {
        if (errno != EPIPE && errno != ECONNRESET)
            fail(server, "cannot write to stdout", strerror(errno));
        server->output_lost = true;
        return true;
    }

    if (!server->output_lost)
        tenon_trace_bytes(server->trace, "out",
                          (tenon_string){out->data + session->sent, (size_t)size});

    /* Moving the rest down only when it is the smaller part keeps the cost linear. */
    session->sent += (size_t)size;
    unsent -= (size_t)size;
    if (unsent <= session->sent) {
        memmove(out->data, out->data + session->sent, unsent);
        out->size = unsent;
        session->sent = 0;
        tenon_give_back_if_huge(out);
    }
    return true;
}

static void abandon_if_asked(struct server *server) {
    tenon_session *session = &server->session;
    if (server->phase == ABANDONING ||
        !(server->output_lost || session->broken || tenon_signals_ask_to_end()))
        return;
    if (session->broken)
        fail(server, "cannot go on", "out of memory");
    tenon_trace_event(server->trace, server->output_lost ? "the output was closed"
                                     : session->broken   ? "memory ran out"
                                                         : "a signal asked the server to end");
    server->phase = ABANDONING;
    tenon_scheduler_abandon(&session->scheduler);
}

/* Returns only if the old program goes on. */
static void reload_if_due(struct server *server) {
    if (!tenon_reload_is_due(&server->reload) || server->phase != SERVING ||
        server->lines.fate != LINE_KEPT)
        return;
    tenon_service_flush(server->session.service);
    tenon_reload_now(&server->reload, &server->input, &server->output,
                     tenon_lines_unserved(&server->lines));
}

/* Returns whether more input is wanted. */
static bool serve_lines(struct server *server) {
    if (server->phase != SERVING || !tenon_lines_serve(&server->lines, &server->session))
        return false;
    if (!server->lines.ended)
        return true;
    /* A reset is how a socket ends when the client leaves with replies unread. */
    if (server->lines.fault && server->lines.fault != ECONNRESET)
        fail(server, "cannot read stdin", strerror(server->lines.fault));
    tenon_trace_event(server->trace, "the input ended");
    server->phase = DRAINING;
    tenon_session_end_input(&server->session);
    return false;
}

static void watch(struct server *server, bool wants_input) {
    tenon_stream_watch(&server->input, wants_input, UV_READABLE, on_readable);
    tenon_stream_watch(&server->output, server->session.out.size > 0, UV_WRITABLE, on_writable);
    if (wants_input && !server->input.pollable)
        uv_idle_start(&server->file_reader, on_file_turn);
    else
        uv_idle_stop(&server->file_reader);
}

static void on_time_to_tidy(uv_timer_t *timer) {
    struct server *server = timer->loop->data;
    if (!server->lines.bytes.size)
        tenon_buffer_free(&server->lines.bytes);
    if (!server->session.out.size)
        tenon_buffer_free(&server->session.out);
    tenon_system_give_back_memory();
}

static void plan_tidying(struct server *server) {
    if (!server->saw_large || server->session.scheduler.jobs)
        return;
    server->saw_large = false;
    uv_timer_start(&server->tidying, on_time_to_tidy, TIDY_MILLISECONDS, 0);
}

static void end_if_done(struct server *server) {
    const tenon_scheduler *scheduler = &server->session.scheduler;
    bool has_output = server->session.out.size > 0;
    bool owes_replies = has_output || !list_is_empty(&scheduler->unanswered);
    if (server->phase == SERVING || (server->phase == DRAINING && owes_replies))
        return;
    if (!scheduler->jobs && !has_output) {
        uv_stop(&server->loop);
    } else if (!uv_is_active((uv_handle_t *)&server->grace)) {
        uv_update_time(&server->loop);
        uv_timer_start(&server->grace, on_grace_over, tenon_scheduler_grace(scheduler), 0);
    }
}

/* Returns whether more input is wanted. */
static bool end_turn(struct server *server) {
    tenon_session *session = &server->session;

    /* Writing, or a call that ends, may make room for lines and calls that no event will bring up.
     */
    bool wants_input, again;
    do {
        abandon_if_asked(server);
        reload_if_due(server);
        bool was_held = tenon_reload_holds_input(&server->reload);
        wants_input = !was_held && serve_lines(server);
        bool was_full = !tenon_session_has_room(session);
        tenon_session_advance(session);
        was_full |= !tenon_session_has_room(session);
        bool wrote = write_replies(server);
        again = (wrote && session->out.size) ||
                (was_full && (wrote || tenon_session_has_room(session))) ||
                (was_held && !tenon_reload_holds_input(&server->reload));
    } while (again);
    abandon_if_asked(server);

    tenon_service_flush(session->service);
    return wants_input && server->phase == SERVING;
}

static bool only_input_can_come(const struct server *server) {
    const tenon_session *session = &server->session;
    return !session->scheduler.jobs && !session->scheduler.roots_due && !session->out.size &&
           !session->service->program->live && !server->reload.path && !server->saw_large &&
           !uv_is_active((const uv_handle_t *)&server->tidying);
}

static void on_turn_end(uv_prepare_t *prepare) {
    struct server *server = prepare->loop->data;
    bool wants_input = end_turn(server);

    /* Waiting in the read itself spares the poll, which is a quarter of a quick call. */
    for (bool got_some = true; got_some && wants_input && only_input_can_come(server);) {
        got_some = read_input(server);
        wants_input = end_turn(server);
    }
    watch(server, wants_input);
    plan_tidying(server);
    end_if_done(server);
}

static void run(struct server *server) {
    uv_loop_t *loop = &server->loop;
    uv_idle_init(loop, &server->file_reader);
    uv_timer_init(loop, &server->grace);
    uv_timer_init(loop, &server->tidying);
    uv_prepare_init(loop, &server->turn_end);
    uv_prepare_start(&server->turn_end, on_turn_end);
    uv_poll_start(&server->bell_poll, UV_READABLE, on_bell);
    tenon_stream_watch(&server->input, true, UV_READABLE, on_readable);
    tenon_stream_watch(&server->output, true, UV_WRITABLE, on_writable);
    tenon_loop_started();

    tenon_signals_catch(&server->bell, &server->output);
    uv_run(loop, UV_RUN_DEFAULT);
    tenon_stream_restore(&server->output);
    tenon_reload_close(&server->reload);
    if (server->session.scheduler.jobs)
        _exit(server->status);
    tenon_signals_release();
}

static void tell_person_at_terminal(const char *program) {
    tenon_log(program,
              "waiting for an MCP client to send JSON-RPC on stdin, one message a line.\n"
              "To try it, paste this line. Ctrl-D ends the input, and '%s --help' says more.\n"
              "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}",
              program);
}

/* Returns whether there is a conversation to carry on, or to begin. */
static bool begin(struct server *server, const tenon_stdio_options *options) {
    if (options->watched)
        tenon_reload_watch(&server->reload, options->watched, &server->session, &server->loop);
    if (options->handover < 0) {
        tenon_trace_event(server->trace, "the server started");
        if (server->input.is_terminal)
            tell_person_at_terminal(server->session.service->program->name);
        return true;
    }

    tenon_trace_event(server->trace, "a new program took over");
    bool is_trial = options->handover == TENON_HANDOVER_OF_TRIAL;
    int handover = is_trial ? server->input.fd : options->handover;
    errno = 0;
    bool taken = tenon_handover_read(handover, &server->session, &server->lines.bytes);
    if (!is_trial)
        close(handover);
    if (!taken)
        fail(server, "cannot take over",
             tenon_is_shortage(errno) ? strerror(errno)
                                      : "the old program's session could not be read");
    return taken;
}

/* Returns a libuv error, or 0 once the server has run. */
static int open_and_run(struct server *server, const tenon_service *service,
                        const tenon_stdio_options *options) {
    if (!tenon_streams_take(&server->input, &server->output, &server->loop))
        return uv_translate_sys_error(errno);
    int error = uv_poll_init(&server->loop, &server->bell_poll, server->bell.heard);
    if (!error && !tenon_session_open(&server->session, service, &server->loop, &server->bell))
        error = UV_ENOMEM;
    if (error)
        return error;
    if (begin(server, options))
        run(server);
    tenon_session_close(&server->session);
    tenon_buffer_free(&server->lines.bytes);
    return 0;
}

int tenon_serve(const tenon_service *service, const tenon_stdio_options *options) {
    tenon_log_file trace;
    tenon_error why;
    if (options->trace && !tenon_trace_open(&trace, options->trace, &why)) {
        tenon_log(service->program->name, "%s", why.message);
        return EXIT_FAILURE;
    }
    tenon_system_keep_memory();
    struct server server = {.input.fd = -1, .output.fd = -1};
    if (options->trace && options->handover != TENON_HANDOVER_OF_TRIAL)
        server.trace = &trace;
    int error = tenon_loop_open(&server.loop, &server.bell, service->program->name);
    if (!error) {
        server.loop.data = &server;
        error = open_and_run(&server, service, options);
        tenon_loop_close(&server.loop, &server.bell);
        close(server.input.fd);
        close(server.output.fd);
    }
    if (options->trace)
        tenon_log_file_close(&trace);
    if (error)
        tenon_log(service->program->name, "cannot start: %s", uv_strerror(error));
    return error ? EXIT_FAILURE : server.status;
}
