/* cli.c - the commands that people type, against the start of the server. */
#include <stdlib.h>

#include "bench.h"

int main(int argc, char **argv) {
    bench_begin(argc, argv, BENCH_ONE_CORE);
    const char *tenon = getenv("TENON") ? getenv("TENON") : bench_built("tenon");
    bench_server *server = bench_tenon("server's start", "");

    static const struct {
        const char *words, *printed;
    } commands[] = {{"call add a=2 b=3", "5\n"}, {"list", "required"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *command = bench_format("'%s' %s", tenon, commands[i].words);
        BENCH_ROW(commands[i].words, bench_running("tenon", command, commands[i].printed),
                  bench_within(1.5, bench_starting(server)));
    }
    return bench_end();
}
