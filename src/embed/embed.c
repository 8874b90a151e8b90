/* embed.c - the transport for an application with its own loop.
 *
 * The server still has a libuv loop, but that never waits: the application does, for as long as the
 * loop's next timer allows, and is told when another thread has woken it.
 */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "cli/service/compose.h"
#include "cli/service/service.h"
#include "mcp/session.h"
#include "os/guest.h"
#include "run/live.h"

/* In the settings' arena, since a registry that outlives the server may still warn. */
struct callbacks {
    uv_rwlock_t lock; /* read while one of them runs, and written to clear them */
    tenon_host host;
};

struct tenon_embed {
    tenon_program program;
    tenon_settings *settings;
    struct callbacks *callbacks;
    tenon_service_parts parts;
    uv_loop_t loop;
    uv_timer_t closing_timer;
    tenon_server server;
};

struct tenon_connection {
    tenon_session session;
    bool closed; /* its memory stays until its calls have ended */
};

static void wake_host(tenon_pool *pool) {
    struct callbacks *callbacks = ITEM_OF(pool, tenon_embed, server.scheduler.pool)->callbacks;
    uv_rwlock_rdlock(&callbacks->lock);
    if (callbacks->host.wake)
        callbacks->host.wake(callbacks->host.context);
    uv_rwlock_rdunlock(&callbacks->lock);
}

static void log_to_host(void *context, const char *message) {
    struct callbacks *callbacks = context;
    uv_rwlock_rdlock(&callbacks->lock);
    if (callbacks->host.log)
        callbacks->host.log(callbacks->host.context, message);
    uv_rwlock_rdunlock(&callbacks->lock);
}

static void destroy_lock(void *lock) {
    uv_rwlock_destroy(lock);
}

static bool take_callbacks(tenon_embed *embed, const tenon_host *host, tenon_error *error) {
    tenon_arena *arena = &embed->settings->arena;
    struct callbacks *callbacks = tenon_arena_alloc(arena, 1, sizeof *callbacks);
    if (!callbacks || uv_rwlock_init(&callbacks->lock) ||
        !tenon_arena_defer(arena, destroy_lock, &callbacks->lock))
        return tenon_error_set(error, "out of memory");
    callbacks->host = *host;
    embed->settings->log = log_to_host;
    embed->settings->log_context = embed->callbacks = callbacks;
    return true;
}

static void silence_callbacks(struct callbacks *callbacks) {
    uv_rwlock_wrlock(&callbacks->lock);
    callbacks->host = (tenon_host){0};
    uv_rwlock_wrunlock(&callbacks->lock);
}

static bool open_service(tenon_embed *embed, const tenon_host *host, tenon_error *error) {
    tenon_command_line line;
    bool read = tenon_command_line_read_words(&line, embed->program.toolsets, host->options, error);
    embed->settings = line.settings;
    if (!read)
        return false;
    if (line.trace || line.options->watch || line.wants_help || line.options->version)
        return tenon_error_set(error, "an embedded server takes no --trace, --watch, --help or "
                                      "--version");
    tenon_command_line_adopt(&line, &embed->program);
    if (!take_callbacks(embed, host, error) ||
        tenon_service_open(&embed->parts, &embed->program, &line, error))
        return false;
    tenon_error warning;
    if (!tenon_compose_check_served(&line, embed->parts.service.registry, &warning))
        log_to_host(embed->callbacks, warning.message);
    return true;
}

static void close_loop(uv_loop_t *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

/* Returns an errno, or 0. */
static int open_server(tenon_embed *embed) {
    int error = -uv_loop_init(&embed->loop);
    if (!error && (error = tenon_server_open(&embed->server, &embed->parts.service, &embed->loop)))
        close_loop(&embed->loop);
    return error;
}

static void close_descriptor(uv_file descriptor) {
    uv_fs_t request;
    uv_fs_close(NULL, &request, descriptor, NULL);
    uv_fs_req_cleanup(&request);
}

/* libuv aborts if it lacks descriptors for its first loop, or was given one of the standard three,
 * which a daemon may have closed. So a few pipes first prove the room, and fill those places. */
static int open_server_safely(tenon_embed *embed) {
    enum { PROBES = 8, STANDARD = 3 };
    uv_file probes[PROBES];
    int error = 0, count = 0;
    while (count < PROBES && !(error = -uv_pipe(probes + count, 0, 0)))
        count += 2;
    for (int i = 0; i < count; i++)
        if (probes[i] >= STANDARD)
            close_descriptor(probes[i]);
    if (!error)
        error = open_server(embed);
    for (int i = 0; i < count; i++)
        if (probes[i] < STANDARD)
            close_descriptor(probes[i]);
    return error;
}

static void free_service(tenon_embed *embed) {
    tenon_service_close(&embed->parts);
    tenon_settings_free(embed->settings);
    free(embed);
}

tenon_embed *tenon_embed_open(const tenon_program *program, const tenon_host *host,
                              tenon_error *error) {
    tenon_is_guest = true;
    tenon_embed *embed = calloc(1, sizeof *embed);
    if (!embed) {
        tenon_error_set(error, "out of memory");
        return NULL;
    }
    embed->program = tenon_program_named(*program);
    if (open_service(embed, host, error)) {
        embed->parts.service.on_wake = wake_host;
        int fault = open_server_safely(embed);
        if (!fault) {
            embed->server.scheduler.all_inline = host->runs_handlers;
            uv_timer_init(&embed->loop, &embed->closing_timer);
            return embed;
        }
        tenon_error_set(error, "cannot start: %s", strerror(fault));
    }
    free_service(embed);
    return NULL;
}

static void end_if_due(tenon_connection *connection) {
    tenon_session *session = &connection->session;
    if (session->broken && !session->closing)
        tenon_session_abandon(session);
    if (connection->closed && !session->client.jobs) {
        tenon_session_close(session);
        free(connection);
    }
}

static void advance(tenon_embed *embed) {
    tenon_server_advance(&embed->server);
    LIST_EACH(link, &embed->server.sessions)
        end_if_due(ITEM_OF(link, tenon_connection, session.link));
    tenon_server_flush(&embed->server);
}

double tenon_embed_run(tenon_embed *embed) {
    uv_run(&embed->loop, UV_RUN_NOWAIT);
    advance(embed);
    uv_update_time(&embed->loop);
    int milliseconds = uv_backend_timeout(&embed->loop);
    return milliseconds < 0 ? INFINITY : milliseconds / 1e3;
}

/* The loop would go on to wait if the timer fired before it did. */
static void on_waited_enough(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

bool tenon_embed_close(tenon_embed *embed, double seconds) {
    if (!embed)
        return true;
    const double until = tenon_clock() + seconds;
    tenon_server *server = &embed->server;
    silence_callbacks(embed->callbacks);
    tenon_live_detach(embed->program.live);
    embed->program.live = NULL;
    LIST_EACH(link, &server->sessions)
        tenon_connection_close(ITEM_OF(link, tenon_connection, session.link));
    tenon_scheduler_stop_handlers(&server->scheduler);

    tenon_embed_run(embed);
    while (server->scheduler.jobs && tenon_clock() < until) {
        clock_start_timer(&embed->closing_timer, on_waited_enough, until);
        uv_run(&embed->loop, UV_RUN_ONCE);
        advance(embed);
    }
    if (server->scheduler.jobs)
        return false;
    uv_close((uv_handle_t *)&embed->closing_timer, NULL);
    tenon_server_close(server);
    close_loop(&embed->loop);
    free_service(embed);
    return true;
}

tenon_connection *tenon_connection_open(tenon_embed *embed) {
    tenon_connection *connection = calloc(1, sizeof *connection);
    if (connection)
        tenon_session_open(&connection->session, &embed->server);
    return connection;
}

bool tenon_connection_wants_input(const tenon_connection *connection) {
    return tenon_session_wants_input(&connection->session);
}

bool tenon_connection_feed(tenon_connection *connection, tenon_string bytes) {
    tenon_session *session = &connection->session;
    if (session->closing || session->in.ended)
        return true;
    tenon_buffer *input = &session->in.bytes;
    tenon_buffer_append(input, bytes.data, bytes.size);
    bool taken = !input->failed;
    input->failed = false;
    return taken;
}

void tenon_connection_end_input(tenon_connection *connection) {
    tenon_session_end_input(&connection->session);
}

tenon_string tenon_connection_output(const tenon_connection *connection) {
    return tenon_session_output(&connection->session);
}

void tenon_connection_note_sent(tenon_connection *connection, size_t size) {
    tenon_session_note_sent(&connection->session, size);
}

bool tenon_connection_is_finished(const tenon_connection *connection) {
    const tenon_session *session = &connection->session;
    return tenon_session_is_finished(session) && !tenon_session_output(session).size;
}

void tenon_connection_close(tenon_connection *connection) {
    if (!connection || connection->closed)
        return;
    connection->closed = true;
    tenon_session_abandon(&connection->session);
}
