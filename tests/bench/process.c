/* process.c - run_command, against starting the same program and reading its output directly. */
#include "bench.h"

enum { MB = 1 << 20 };

static bench_entry running(bench_server *tenon, const char *arguments, const char *contains) {
    return bench_calling(
        tenon, &(bench_call){.tool = "run_command", .arguments = arguments, .contains = contains});
}

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ONE_CORE);
    const char *allowed = "--allow-command true --allow-command head --allow-command wc";
    bench_server *tenon = bench_tenon("tenon", bench_format("%s \"%s\"", allowed, bench_scratch()));

    BENCH_ROW("run_command, true", running(tenon, "{\"command\":\"true\"}", "\"exitCode\":0"),
              bench_within(1.5, bench_running("directly", "true", NULL)));
    BENCH_ROW("run_command, 10 MB of output",
              running(tenon, "{\"command\":\"head\",\"args\":[\"-c\",\"10000000\",\"/dev/zero\"]}",
                      "9983616 bytes left out"),
              bench_running("directly", "head -c 10000000 /dev/zero", NULL));

    const char *input = bench_quote(bench_repeat("sixteen bytes.. ", MB));
    BENCH_ROW("run_command, 1 MB of input",
              running(tenon,
                      bench_format("{\"command\":\"wc\",\"args\":[\"-c\"],\"stdin\":%s}", input),
                      "1048576"));
    return bench_end();
}
