/* entries.c - the usual kinds of entry in a row. */
#include "client.h"

bench_entry bench_sampling(const char *name, double (*sample)(void *state), void *state) {
    return (bench_entry){.name = name, .sample = sample, .state = state};
}

struct calling {
    bench_server *server;
    bench_call call;
};

static double sample_call(void *state) {
    struct calling *calling = state;
    return bench_time_call(calling->server, &calling->call);
}

bench_entry bench_calling(bench_server *server, const bench_call *call) {
    struct calling *calling = bench_alloc(sizeof *calling);
    *calling = (struct calling){server, *call};
    return bench_sampling(server_name(server), sample_call, calling);
}

static double sample_start(void *server) {
    double seconds = bench_time_start(server);
    bench_stop(server);
    return seconds;
}

bench_entry bench_starting(bench_server *server) {
    return bench_sampling(server_name(server), sample_start, server);
}

static double sample_weight(void *server) {
    bench_stop(server);
    double size = bench_peak_memory(server);
    bench_stop(server);
    return size;
}

bench_entry bench_weighing(bench_server *server) {
    bench_entry entry = bench_sampling(server_name(server), sample_weight, server);
    entry.bytes = true;
    return entry;
}

struct running {
    const char *command, *contains;
};

static double sample_command(void *state) {
    struct running *running = state;
    return bench_time_command(running->command, running->contains);
}

bench_entry bench_running(const char *name, const char *command, const char *contains) {
    struct running *running = bench_alloc(sizeof *running);
    *running = (struct running){command, contains};
    return bench_sampling(name, sample_command, running);
}

bench_entry bench_named(const char *name, bench_entry entry) {
    entry.name = entry.name ? name : NULL;
    return entry;
}

bench_entry bench_within(double times, bench_entry entry) {
    entry.within = times;
    return entry;
}

bench_entry bench_faster(double times, bench_entry entry) {
    entry.faster = times;
    return entry;
}
