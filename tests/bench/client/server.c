/* server.c - an MCP session with a contestant, and the samples that are taken of it. */
#include "client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct bench_server {
    const char *name, *command;
    char **words;
    bool is_baseline;
    child process;
    long next_id;
    bytes request;
    reply last;
};

void bench_stop(bench_server *server) {
    if (!server || !server->process.pid)
        return;
    alarm(2);
    child_finish(&server->process); /* how a contestant ends is not on trial */
    alarm(0);
}

static void server_free(void *thing) {
    bench_server *server = thing;
    bench_stop(server);
    free(server->process.received.data);
    free(server->request.data);
    reply_free(&server->last);
}

bench_server *bench_command(const char *name, const char *command) {
    bench_server *server = bench_alloc(sizeof *server);
    *server = (bench_server){.name = name, .command = command, .words = child_words(command)};
    at_end(server_free, server);
    return server;
}

bench_server *bench_with(const bench_server *server, const char *arguments) {
    return server ? bench_command(server->name, bench_format("%s %s", server->command, arguments))
                  : NULL;
}

bench_server *bench_baseline(void) {
    static bench_server *cat;
    if (!cat) {
        cat = bench_command("cat", "cat");
        cat->is_baseline = true;
    }
    return cat;
}

const char *server_name(const bench_server *server) {
    return server ? server->name : NULL;
}

/* Leaves the object of params open. */
static void begin_request(bench_server *server, const char *method) {
    char head[128];
    snprintf(head, sizeof head, "{\"jsonrpc\":\"2.0\",\"id\":%ld,\"method\":\"%s\",\"params\":{",
             server->next_id++, method);
    bytes_puts(&server->request, head);
}

/* After a failure nothing is known of the stream, so the next sample gets a new process. */
static double give_up(bench_server *server) {
    bench_stop(server);
    return NAN;
}

static double wrong_reply(bench_server *server, const char *line) {
    bench_failed("wrong reply: %s", line);
    return give_up(server);
}

static bool echoed(const bench_server *server) {
    const bytes *received = &server->process.received;
    return received->size == server->request.size &&
           memcmp(received->data, server->request.data, received->size) == 0;
}

/* The oldest revision is the one that every peer speaks. */
static bool shake_hands_and_list(bench_server *server) {
    server->next_id = FIRST_ID;
    server->request.size = 0;
    begin_request(server, "initialize");
    bytes_puts(&server->request, "\"protocolVersion\":\"2024-11-05\",\"capabilities\":{},"
                                 "\"clientInfo\":{\"name\":\"bench\",\"version\":\"1\"}}}\n");
    if (!child_exchange(&server->process, &server->request, 1))
        return false;

    server->request.size = 0;
    bytes_puts(&server->request,
               "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
    begin_request(server, "tools/list");
    bytes_puts(&server->request, "}}\n");
    return child_exchange(&server->process, &server->request, server->is_baseline ? 2 : 1);
}

double bench_time_start(bench_server *server) {
    bench_stop(server);
    alarm(PATIENCE);
    double start = bench_now();
    bool answered = child_start(&server->process, server->words) && shake_hands_and_list(server);
    double seconds = bench_now() - start;
    alarm(0);
    if (!answered)
        return give_up(server);

    const bytes *received = &server->process.received;
    bool right = server->is_baseline
                     ? echoed(server)
                     : reply_read(&server->last, received->data, received->size) == FIRST_ID + 1 &&
                           reply_lists_tools(&server->last);
    return right ? seconds : wrong_reply(server, received->data);
}

static bool is_running(bench_server *server) {
    return server->process.pid || !isnan(bench_time_start(server));
}

/* Returns the first line that is not the one right reply to one of the last `count` requests. */
static const char *first_wrong_line(bench_server *server, const bench_call *call, size_t count) {
    const char *line = server->process.received.data;
    if (server->is_baseline)
        return echoed(server) ? NULL : line;

    bool answered[BENCH_MAX_IN_FLIGHT] = {0};
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        long age = server->next_id - 1 - reply_read(&server->last, line, (size_t)(end - line));
        if (age < 0 || age >= (long)count || answered[age] || !reply_answers(&server->last, call))
            return line;
        answered[age] = true;
    }
    return *line ? line : NULL;
}

double bench_time_call(bench_server *server, const bench_call *call) {
    size_t count = call->in_flight ? (size_t)call->in_flight : 1;
    if (count > BENCH_MAX_IN_FLIGHT)
        bench_die("at most %d calls can be in flight", BENCH_MAX_IN_FLIGHT);
    if (!is_running(server))
        return NAN;

    server->request.size = 0;
    for (size_t i = 0; i < count; i++) {
        begin_request(server, "tools/call");
        const char *parts[] = {"\"name\":\"", call->tool, "\",\"arguments\":", call->arguments,
                               "}}\n"};
        for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
            bytes_puts(&server->request, parts[part]);
    }

    alarm(PATIENCE);
    double start = bench_now();
    bool answered = child_exchange(&server->process, &server->request, count);
    double seconds = bench_now() - start;
    alarm(0);
    if (!answered)
        return give_up(server);

    const char *wrong = first_wrong_line(server, call, count);
    return wrong ? wrong_reply(server, wrong) : seconds / (double)count;
}

const char *bench_ask(bench_server *server, const char *tool, const char *arguments) {
    if (isnan(bench_time_call(server, &(bench_call){.tool = tool, .arguments = arguments})))
        bench_die("%s, asked for %s: %s", server->name, tool, last_failure());
    const char *text = json_string_value(reply_text(&server->last));
    return text ? text : "";
}

double bench_peak_memory(bench_server *server) {
    return is_running(server) ? peak_memory_of(server->process.pid) : NAN;
}
