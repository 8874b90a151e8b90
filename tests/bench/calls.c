/* calls.c - what the server itself costs: starting, memory, and calls whose tool does next to
 * nothing.
 *
 * A peer needs the tools add(a, b) and echo(text). All get the same bytes and the same checks.
 */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { KB = 1 << 10, MB = 1 << 20, MAX_ENTRIES = 32 };

static const char prose[] = "The quick brown fox jumps over the lazy dog, and then it rests. ";
static const char foreign_prose[] =
    "Größere Übungen, съешь ещё булок, 日本語の文章です, and a 🙂. ";
static const char code[] = "static int greet(const char *name) {\n"
                           "\tif (!name)\n"
                           "\t\treturn puts(\"nobody\\n\");\n"
                           "\treturn printf(\"Hello, \\\"%s\\\"!\\n\", name);\n"
                           "}\n\n";

/* How tenon must compare: within so many times the baseline, and so many times as fast as any peer.
 */
struct targets {
    double baseline, peers;
};

/* A row is a call, or else one of the measures of a start. */
struct work {
    const bench_call *call;
    bench_entry (*measure)(bench_server *server);
};

static bench_entry entry_for(bench_server *server, struct work work) {
    return work.call ? bench_calling(server, work.call) : work.measure(server);
}

static void against_all(const char *name, bench_server *tenon, struct work work,
                        struct targets targets) {
    bench_entry entries[MAX_ENTRIES] = {
        entry_for(tenon, work), bench_within(targets.baseline, entry_for(bench_baseline(), work))};
    size_t count = 2;
    for (bench_server *peer; (peer = bench_peer_at(count - 2)); count++) {
        if (count == MAX_ENTRIES)
            bench_die("too many peers");
        entries[count] = bench_faster(targets.peers, entry_for(peer, work));
    }
    bench_row(name, entries, count);
}

static void call_row(const char *name, bench_server *tenon, bench_call call,
                     struct targets targets) {
    against_all(name, tenon, (struct work){.call = &call}, targets);
}

static void start_rows(bench_server *examples) {
    against_all("start, until tools/list is answered", examples,
                (struct work){.measure = bench_starting}, (struct targets){.baseline = 1.3});
    against_all("peak memory after the start", examples, (struct work){.measure = bench_weighing},
                (struct targets){.baseline = 2});

    const char *folder = bench_scratch();
    bench_server *usual = bench_tenon("tenon", bench_format("\"%s\"", folder));
    BENCH_ROW("start, with the default toolsets", bench_starting(usual),
              bench_within(1.3, bench_starting(bench_baseline())));
    BENCH_ROW("peak memory, with the default toolsets", bench_weighing(usual),
              bench_within(2, bench_weighing(bench_baseline())));
}

/* Servers spell a number in different ways; any will do that reads back as the same double. */
static bool is_number(const char *text, size_t size, const void *expected) {
    char *end;
    return strtod(text, &end) == *(const double *)expected && end == text + size;
}

static bench_call add_call(const char *a, const char *b) {
    double *sum = bench_alloc(sizeof *sum);
    *sum = strtod(a, NULL) + strtod(b, NULL);
    return (bench_call){.tool = "add",
                        .arguments = bench_format("{\"a\":%s,\"b\":%s}", a, b),
                        .accepts = is_number,
                        .expected = sum};
}

static bench_call pipelined(bench_call call) {
    call.in_flight = 64;
    return call;
}

/* A compiler that works at run time needs thousands of calls, which is more than a turn has. A
 * server that fails here shows that in its rows. */
static void warm_up(bench_server *server) {
    const bench_call add = add_call("17", "25");
    double end = bench_now() + 3;
    for (int i = 0; i < 20000 && bench_now() < end; i++)
        if (isnan(bench_time_call(server, &add)))
            return;
}

static void add_rows(bench_server *tenon) {
    bench_call add = add_call("17", "25");
    call_row("add, one at a time", tenon, add, (struct targets){.baseline = 2});
    call_row("add, 64 in flight", tenon, pipelined(add), (struct targets){.peers = 2});
    BENCH_ROW("add, 64 in flight, against the baseline's one at a time",
              bench_calling(tenon, (bench_call[]){pipelined(add)}),
              bench_within(0.65, bench_calling(bench_baseline(), &add)));

    bench_call precise = add_call("0.12345678901234568", "1.1234567890123457");
    call_row("add of 17-digit doubles", tenon, precise, (struct targets){0});
    call_row("add of 17-digit doubles, 64 in flight", tenon, pipelined(precise),
             (struct targets){0});

    bench_call wrong = {.tool = "add", .arguments = "{\"a\":17,\"b\":\"many\"}", .refused = true};
    call_row("add, refused for a wrong type", tenon, wrong, (struct targets){0});
    call_row("add, refused, 64 in flight", tenon, pipelined(wrong), (struct targets){0});

    const char *log = bench_format("--log \"%s/calls.log\"", bench_scratch());
    BENCH_ROW("add, with --log", bench_calling(bench_with(tenon, log), &add),
              bench_within(1.5, bench_named("tenon, without", bench_calling(tenon, &add))));
}

static bench_call echo_call(const char *sample, size_t size) {
    const char *text = bench_repeat(sample, size);
    return (bench_call){.tool = "echo",
                        .arguments = bench_format("{\"text\":%s}", bench_quote(text)),
                        .equals = text};
}

static void echo_rows(bench_server *tenon) {
    call_row("echo 32 KB", tenon, echo_call(prose, 32 * KB), (struct targets){.baseline = 2});
    call_row("echo 1 MB", tenon, echo_call(prose, MB), (struct targets){.baseline = 2});
    call_row("echo 1 MB of source code", tenon, echo_call(code, MB),
             (struct targets){.baseline = 6, .peers = 2});
    call_row("echo 32 KB of non-ASCII text", tenon, echo_call(foreign_prose, 32 * KB),
             (struct targets){0});
    call_row("echo 1 MB of non-ASCII text", tenon, echo_call(foreign_prose, MB),
             (struct targets){0});

    /* Python's json module writes non-ASCII text this way unless it is told not to. */
    enum { COPIES = 32 * KB };
    static const char plain[] = "é日🙂 word ", escaped[] = "\\u00e9\\u65e5\\ud83d\\ude42 word ";
    const char *sent = bench_repeat(escaped, COPIES * (sizeof escaped - 1));
    call_row("echo 1 MB of \\u escapes", tenon,
             (bench_call){.tool = "echo",
                          .arguments = bench_format("{\"text\":\"%s\"}", sent),
                          .equals = bench_repeat(plain, COPIES * (sizeof plain - 1))},
             (struct targets){0});
}

static void nested_row(bench_server *tenon, size_t tag_count) {
    static const char tag[] = "\"harbour\",";
    const char *place = "\"city\":\"Bergen\",\"country\":\"Norway\"";
    const char *tags = bench_format("\"tags\":[%s\"rain\"]",
                                    bench_repeat(tag, (tag_count - 1) * (sizeof tag - 1)));
    const bench_call call = {.tool = "describe_place",
                             .arguments = bench_format("{\"location\":{%s},%s}", place, tags),
                             .equals = bench_format("{%s,%s}", place, tags)};
    BENCH_ROW(bench_format("nested arguments, with %zu tags", tag_count),
              bench_calling(tenon, &call), bench_calling(bench_baseline(), &call));
}

static bench_entry idling(bench_server *idle, const char *tool) {
    return bench_calling(idle, &(bench_call){.tool = tool, .arguments = "{}", .equals = "done"});
}

static bench_entry summing(bench_server *idle, const char *tool) {
    const bench_call call = {.tool = tool, .arguments = "{\"a\":17,\"b\":25}", .equals = "42"};
    return bench_calling(idle, &call);
}

static void mode_rows(bench_server *examples) {
    const char *program = bench_built("tests/bench/idle-server");
    bench_server *idle = bench_command("tenon", bench_format("\"%s\"", program));
    BENCH_ROW("nothing, on a worker", idling(idle, "on_worker"),
              bench_within(3, bench_named("tenon, inline", idling(idle, "on_loop"))));
    BENCH_ROW("add, made at run time", summing(idle, "add_built"),
              bench_within(1.1, bench_named("tenon, declared", summing(idle, "add_fixed"))));
    BENCH_ROW("nothing, isolated", idling(idle, "isolated"),
              bench_within(2, bench_named("tenon's start", bench_starting(examples))));
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ONE_CORE);
    bench_server *tenon = bench_tenon("tenon", "--tools examples");
    start_rows(tenon);

    warm_up(tenon);
    for (size_t i = 0; bench_peer_at(i); i++)
        warm_up(bench_peer_at(i));
    add_rows(tenon);
    echo_rows(tenon);
    nested_row(tenon, 3);
    nested_row(tenon, 10000);
    mode_rows(tenon);
    return bench_end();
}
