/* serve.c - the stdio transport: one session, fed from stdin. A turn's replies go in one write. */
#include "stdio/serve.h"

#include <errno.h>
#include <stdlib.h>

#include "base/log.h"
#include "os/signals.h"
#include "os/streams.h"
#include "os/system.h"
#include "stdio/loop.h"
#include "stdio/reload.h"
#include "stdio/trace.h"

/* A large message may have left much memory with the allocator. That goes back to the system once
 * no other has come for a while, so that a run of them does not pay for it each time. */
enum { LARGE = 64 << 10, TRIM_MILLISECONDS = 1000 };

struct transport {
    tenon_loop loop;
    tenon_session session;
    tenon_log_file *trace; /* or NULL */
    tenon_reload reload;
    uv_timer_t trim_timer;
    bool abandoned, output_lost, saw_large;
    int status;
};

static void fail(struct transport *transport, const char *what, const char *why) {
    tenon_log(transport->loop.server.service->program->name, "%s: %s", what, why);
    transport->status = EXIT_FAILURE;
}

static void read_input(uv_loop_t *loop) {
    struct transport *transport = ITEM_OF(loop, struct transport, loop.uv);
    tenon_buffer *bytes = tenon_session_input(&transport->session);
    if (!bytes)
        return;
    size_t before = bytes->size;
    int error = tenon_streams_read(bytes);
    tenon_trace_bytes(transport->trace, "in",
                      (tenon_string){bytes->data + before, bytes->size - before});
    transport->saw_large |= bytes->size > LARGE;
    if (!error || error == EAGAIN)
        return;
    if (error != EPIPE)
        fail(transport, "cannot read stdin", strerror(error));
    tenon_trace_event(transport->trace, "the input ended");
    tenon_session_end_input(&transport->session);
}

/* Returns whether any went, or was dropped. */
static bool write_output(struct transport *transport) {
    tenon_string bytes = tenon_session_output(&transport->session);
    if (!bytes.size)
        return false;
    transport->saw_large |= bytes.size > LARGE;
    size_t written = 0;
    int error = transport->output_lost ? EPIPE : tenon_streams_write(bytes, &written);
    if (error && error != EPIPE)
        fail(transport, "cannot write to stdout", strerror(error));
    transport->output_lost = error != 0;
    tenon_trace_bytes(transport->trace, "out", (tenon_string){bytes.data, written});
    tenon_session_note_sent(&transport->session, error ? bytes.size : written);
    return error || written;
}

static void abandon_if_asked(struct transport *transport) {
    tenon_session *session = &transport->session;
    const char *why = transport->output_lost       ? "the output was closed"
                      : session->broken            ? "memory ran out"
                      : tenon_signals_ask_to_end() ? "a signal asked the server to end"
                                                   : NULL;
    if (transport->abandoned || !why)
        return;
    if (session->broken)
        fail(transport, "cannot go on", "out of memory");
    tenon_trace_event(transport->trace, why);
    transport->abandoned = true;
    tenon_session_abandon(session);
}

static void on_time_to_trim(uv_timer_t *timer) {
    tenon_session_trim(&ITEM_OF(timer, struct transport, trim_timer)->session);
    tenon_system_give_back_memory();
}

static enum tenon_loop_state take_turn(tenon_loop *loop) {
    struct transport *transport = ITEM_OF(loop, struct transport, loop);
    tenon_session *session = &transport->session;
    do {
        abandon_if_asked(transport);
        tenon_reload_if_due(&transport->reload);
        session->holds_calls = tenon_reload_holds_calls(&transport->reload);
        tenon_server_advance(&loop->server);
    } while (write_output(transport));
    abandon_if_asked(transport);

    bool has_output = tenon_session_output(session).size > 0;
    tenon_streams_await(tenon_session_wants_input(session), has_output);
    if (transport->saw_large && !session->client.jobs) {
        transport->saw_large = false;
        uv_timer_start(&transport->trim_timer, on_time_to_trim, TRIM_MILLISECONDS, 0);
    }

    if (transport->abandoned)
        return has_output ? TENON_LOOP_FLUSHING : TENON_LOOP_DONE;
    return tenon_session_is_finished(session) && !has_output ? TENON_LOOP_DONE : TENON_LOOP_WORKING;
}

static void tell_person_at_terminal(const char *program) {
    tenon_log(program,
              "waiting for an MCP client to send JSON-RPC on stdin, one message a line.\n"
              "To try it, paste this line. Ctrl-D ends the input, and '%s --help' says more.\n"
              "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}",
              program);
}

/* Returns whether there is a conversation to carry on, or to begin. */
static bool begin(struct transport *transport, const char *watched) {
    tenon_file handover = watched ? tenon_reload_claim_handover() : TENON_NO_FILE;
    if (watched)
        tenon_reload_watch(&transport->reload, watched, &transport->session, &transport->loop.uv);
    if (handover == TENON_NO_FILE) {
        tenon_trace_event(transport->trace, "the server started");
        if (tenon_stream_is_terminal(TENON_STDIN))
            tell_person_at_terminal(transport->loop.server.service->program->name);
        return true;
    }

    if (handover == TENON_HANDOVER_OF_TRIAL)
        transport->trace = NULL;
    tenon_trace_event(transport->trace, "a new program took over");
    const char *fault = tenon_reload_take_over(&transport->session, handover);
    if (fault)
        fail(transport, "cannot take over", fault);
    return !fault;
}

static void run(struct transport *transport) {
    int error = tenon_streams_take();
    if (error) {
        fail(transport, "cannot start", strerror(error));
        return;
    }
    uv_timer_init(&transport->loop.uv, &transport->trim_timer);
    tenon_streams_attach(&transport->loop.uv, read_input);
    tenon_streams_await(true, true); /* libuv allocates the first time, and aborts if it cannot */
    bool all_returned = tenon_loop_run(&transport->loop, take_turn);
    tenon_reload_close(&transport->reload);
    if (!all_returned)
        _Exit(transport->status);
}

int tenon_serve(const tenon_service *service, const tenon_stdio_options *options) {
    tenon_log_file trace;
    tenon_error why;
    if (options->trace && !tenon_trace_open(&trace, options->trace, &why)) {
        tenon_log(service->program->name, "%s", why.message);
        return EXIT_FAILURE;
    }
    tenon_system_keep_memory();
    struct transport transport = {.trace = options->trace ? &trace : NULL};
    int error = tenon_loop_open(&transport.loop, service);
    if (error) {
        tenon_log(service->program->name, "cannot start: %s", strerror(error));
    } else {
        tenon_session_open(&transport.session, &transport.loop.server);
        if (begin(&transport, options->watched))
            run(&transport);
        tenon_session_close(&transport.session);
        tenon_loop_close(&transport.loop);
    }
    if (options->trace)
        tenon_log_file_close(&trace);
    return error ? EXIT_FAILURE : transport.status;
}
