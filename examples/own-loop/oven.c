/* oven.c - an MCP server inside a program that has its own loop.
 *
 * The program simulates an oven, in ticks, around poll(2). The tools run between two ticks, on the
 * same thread, so the oven needs no lock. The client here is on stdin and stdout; an accepted
 * socket would be served in the same way, with a connection for each.
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>
#include <unistd.h>

static const double TICK_SECONDS = 0.01;

struct oven {
    int64_t degrees, target;
    tenon_call *preheating; /* the call that waits for the target, or NULL */
};

static void tick(struct oven *oven) {
    oven->degrees += (oven->degrees < oven->target) - (oven->degrees > oven->target);
    tenon_call *call = oven->preheating;
    if (!call)
        return;
    tenon_progress(call, (double)oven->degrees, (double)oven->target, NULL);
    if (oven->degrees >= oven->target) {
        oven->preheating = NULL;
        tenon_finish(call, tenon_text(call, "ready at %d degrees", (int)oven->degrees));
    }
}

static void stop_preheating(void *context) {
    struct oven *oven = context;
    tenon_finish(oven->preheating, tenon_stopped(oven->preheating));
    oven->preheating = NULL;
    oven->target = oven->degrees;
}

TENON_STRUCT(preheat_args,
    required(degrees, integer_in(20, 300), "The temperature to reach, in degrees Celsius"));

/* A writer keeps its toolset's turn until it is finished, so there is never a second. */
static tenon_result preheat_oven(tenon_call *call, struct oven *oven,
                                 const struct preheat_args *args) {
    oven->target = args->degrees;
    oven->preheating = call;
    return tenon_later(call, stop_preheating, oven);
}

TENON_TOOL(preheat_oven, (writes, uses(oven), takes(preheat_args)),
    "Heats the oven, and returns once it is hot enough.", .idempotent = true);

static tenon_result read_temperature(tenon_call *call, const struct oven *oven) {
    return tenon_text(call, "%d degrees", (int)oven->degrees);
}

TENON_TOOL(read_temperature, (reads, uses(oven)), "Returns the oven's temperature in Celsius.");

TENON_TOOLSET(kitchen, (uses(oven)), "An oven", tool(preheat_oven), tool(read_temperature));

/* Any thread may ask for a turn, so it goes through a pipe. A full one has asked already. */
static void wake(void *pipe_end) {
    (void)!write(*(int *)pipe_end, "", 1);
}

static void warn(void *unused, const char *message) {
    (void)unused;
    fprintf(stderr, "oven: %s\n", message);
}

static bool receive(tenon_connection *client) {
    char bytes[4096];
    ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size == 0)
        tenon_connection_end_input(client);
    return size < 0 ? errno == EINTR
                    : tenon_connection_feed(client, (tenon_string){bytes, (size_t)size});
}

/* That much never waits, once poll has found a pipe writable. */
static bool send_some(tenon_connection *client) {
    tenon_string output = tenon_connection_output(client);
    ssize_t size =
        write(STDOUT_FILENO, output.data, output.size < PIPE_BUF ? output.size : PIPE_BUF);
    if (size > 0)
        tenon_connection_note_sent(client, (size_t)size);
    return size >= 0 || errno == EINTR;
}

static bool run_loop(struct oven *oven, tenon_embed *server, tenon_connection *client, int woken) {
    double next_tick = tenon_clock();
    for (;;) {
        while (next_tick <= tenon_clock()) {
            tick(oven);
            next_tick += TICK_SECONDS;
        }
        double pause = tenon_embed_run(server), until_tick = next_tick - tenon_clock();
        if (tenon_connection_is_finished(client))
            return true;

        struct pollfd awaited[] = {
            {tenon_connection_wants_input(client) ? STDIN_FILENO : -1, POLLIN, 0},
            {tenon_connection_output(client).size ? STDOUT_FILENO : -1, POLLOUT, 0},
            {woken, POLLIN, 0},
        };
        pause = pause < until_tick ? pause : until_tick;
        poll(awaited, TENON_COUNT(awaited), pause > 0 ? (int)(pause * 1000) + 1 : 0);
        if ((awaited[0].revents && !receive(client)) || (awaited[1].revents && !send_some(client)))
            return false;
        if (awaited[2].revents)
            (void)!read(woken, (char[64]){0}, 64);
    }
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN); /* signals are the application's to arrange */
    int ends[2];
    if (argc < 1 || pipe(ends) < 0 || fcntl(ends[1], F_SETFL, O_NONBLOCK) < 0)
        return EXIT_FAILURE;

    struct oven oven = {.degrees = 20, .target = 20};
    const tenon_program program = {.name = "oven",
                                   .toolsets = TENON_TOOLSETS(kitchen_toolset(&oven))};
    const tenon_host host = {.context = &ends[1],
                             .wake = wake,
                             .log = warn,
                             .options = (const char *const *)argv + 1,
                             .runs_handlers = true};
    tenon_error error;
    tenon_embed *server = tenon_embed_open(&program, &host, &error);
    if (!server) {
        warn(NULL, error.message);
        return EXIT_FAILURE;
    }
    tenon_connection *client = tenon_connection_open(server);
    bool served = client && run_loop(&oven, server, client, ends[0]);
    return tenon_embed_close(server, 1) && served ? EXIT_SUCCESS : EXIT_FAILURE;
}
