/* basics.c - the everyday tools, each against the least that its work could cost. */
#include "bench.h"

#include <stdio.h>

enum { KB = 1 << 10, MB = 1 << 20 };

static bench_entry calling(bench_server *tenon, const char *tool, const char *arguments,
                           const char *contains) {
    return bench_calling(tenon,
                         &(bench_call){.tool = tool, .arguments = arguments, .contains = contains});
}

static bench_entry calculating(bench_server *tenon, const char *expression, const char *formatted) {
    return calling(tenon, "calculator", bench_format("{\"expression\":\"%s\"}", expression),
                   bench_format("\"formatted\":\"%s\"", formatted));
}

static void quick_rows(bench_server *tenon) {
    bench_entry add = bench_named("add", calling(tenon, "add", "{\"a\":17,\"b\":25}", "42"));
    bench_entry target = bench_within(2, add);
    BENCH_ROW("calculator, an operation",
              calling(tenon, "calculator", "{\"operation\":\"add\",\"a\":17,\"b\":25}", "\"42\""),
              target);
    BENCH_ROW("calculator, an expression",
              calculating(tenon, "(2.5 + 3) * sqrt(2) / 7^2", "0.158738257001062"), target);
    BENCH_ROW(
        "calculator, 4 KB",
        calculating(tenon, bench_format("%s0", bench_repeat("1.25*(7-3)+", 370 * 11)), "1850"),
        add);
    BENCH_ROW("generate_uuid, one", calling(tenon, "generate_uuid", "{}", "Leach"), target);
    BENCH_ROW("generate_uuid, ten", calling(tenon, "generate_uuid", "{\"count\":10}", "Leach"),
              target);
}

static bench_entry converting(bench_server *tenon, const char *date, const char *contains) {
    const char *arguments = bench_format("{\"source_timezone\":\"America/New_York\",\"time\":"
                                         "\"01:30\",\"target_timezone\":\"Europe/Oslo\","
                                         "\"date\":\"%s\"}",
                                         date);
    return calling(tenon, "convert_time", arguments, contains);
}

static void time_rows(bench_server *tenon) {
    bench_server *fresh = bench_tenon("tenon's start", "--tools basics");
    bench_entry start = bench_within(2, bench_starting(fresh));
    BENCH_ROW("get_current_datetime, UTC", calling(tenon, "get_current_datetime", "{}", "+00:00"),
              start);
    BENCH_ROW("get_current_datetime, a named zone",
              calling(tenon, "get_current_datetime", "{\"timezone\":\"Asia/Tokyo\"}", "+09:00"),
              start);
    BENCH_ROW("convert_time", converting(tenon, "2027-03-01", "T07:30:00+01:00"), start);
    BENCH_ROW("convert_time, repeated, in 2060", converting(tenon, "2060-11-07", "occurs twice"),
              start);
}

/* jq reads the same text from a file, and prints it once where json_tool answers with it twice. */
static void json_rows(bench_server *tenon, const char *what, const char *item, size_t size) {
    const char *text =
        bench_format("{\"items\":[%snull],\"last\":\"end\"}", bench_repeat(item, size));
    const char *path = bench_format("%s/input.json", bench_scratch());
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file))
        bench_die("cannot write %s", path);

    static const struct {
        const char *operation, *filter, *ours, *theirs;
    } jobs[] = {
        {"format", ".", "\"last\":\"end\"", "\"last\": \"end\""},
        {"query", ".last", "\"result\":\"end\"", "\"end\""},
        {"validate", "empty", "Valid JSON", NULL},
    };
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        const char *arguments = bench_format("{\"operation\":\"%s\",\"json\":%s,\"path\":\"last\"}",
                                             jobs[i].operation, bench_quote(text));
        const char *jq = bench_format("jq %s \"%s\"", jobs[i].filter, path);
        BENCH_ROW(bench_format("json_tool, %s %s", jobs[i].operation, what),
                  calling(tenon, "json_tool", arguments, jobs[i].ours),
                  bench_faster(size == MB ? 2 : 0, bench_running("jq", jq, jobs[i].theirs)));
    }
}

int main(int argc, char **argv) {
    static const char record[] =
        "{\"id\":48213,\"name\":\"Ada Lovelace\",\"email\":\"ada@example.com\",\"active\":true,"
        "\"score\":91.25,\"tags\":[\"maths\",\"engines\"],\"about\":\"Wrote the \\\"first\\\" "
        "program, for a machine that was never built.\"},";
    static const char point[] = "[-65.61361699999998,43.42027300000001],";

    bench_begin(argc, argv, BENCH_ONE_CORE);
    bench_server *tenon = bench_tenon("tenon", "--tools basics,examples --max-result 100000000");
    quick_rows(tenon);
    time_rows(tenon);
    json_rows(tenon, "1 KB of records", record, KB);
    json_rows(tenon, "1 MB of records", record, MB);
    json_rows(tenon, "1 MB of coordinates", point, MB);
    json_rows(tenon, "4 MB of records", record, 4 * MB);
    return bench_end();
}
