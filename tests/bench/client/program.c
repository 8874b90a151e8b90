/* program.c - a benchmark's command line, and where it finds and keeps things. */
#include "client.h"

#include <errno.h>
#include <ftw.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct settings settings = {.only = "", .rounds = 5, .turn = 0.04};

static bench_server **peers;
static size_t peer_count;

static _Noreturn void usage(const char *program) {
    bench_die("usage: %s [--only TEXT] [--rounds N] [--turn MS] [--cores one|all] "
              "[NAME=COMMAND...]",
              program);
}

static int positive(const char *text) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > 100000)
        bench_die("'%s' is not a whole number from 1 to 100000", text);
    return (int)number;
}

static enum bench_cores cores_named(const char *name) {
    if (strcmp(name, "one") != 0 && strcmp(name, "all") != 0)
        bench_die("--cores is 'one' or 'all', not '%s'", name);
    return strcmp(name, "one") == 0 ? BENCH_ONE_CORE : BENCH_ALL_CORES;
}

void bench_begin(int argc, char **argv, enum bench_cores cores) {
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"rounds", required_argument, NULL, 'r'},
                                            {"turn", required_argument, NULL, 't'},
                                            {"cores", required_argument, NULL, 'c'},
                                            {0}};
    setenv("XDG_STATE_HOME", bench_format("%s/state", bench_scratch()), true); /* for the journal */
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'o': settings.only = optarg; break;
        case 'r': settings.rounds = positive(optarg); break;
        case 't': settings.turn = positive(optarg) / 1e3; break;
        case 'c': cores = cores_named(optarg); break;
        default: usage(argv[0]);
        }
    }

    peers = bench_alloc((size_t)argc * sizeof *peers);
    for (int i = optind; i < argc; i++) {
        int name_size = (int)strcspn(argv[i], "=");
        if (!name_size || !argv[i][name_size])
            usage(argv[0]);
        peers[peer_count++] =
            bench_command(bench_format("%.*s", name_size, argv[i]), argv[i] + name_size + 1);
    }

    bool pinned = cores == BENCH_ONE_CORE && pin_to_one_core();
    printf("Medians of %d interleaved rounds, on %s.\n", settings.rounds,
           pinned ? "one core" : "all cores");
}

int bench_end(void) {
    return any_trial_failed();
}

bool bench_wanted(const char *work) {
    return strstr(work, settings.only);
}

bench_server *bench_peer_at(size_t index) {
    return index < peer_count ? peers[index] : NULL;
}

bench_server *bench_peer(const char *name) {
    for (size_t i = 0; i < peer_count; i++)
        if (strcmp(server_name(peers[i]), name) == 0)
            return peers[i];
    return NULL;
}

static const char *variable_or(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

const char *bench_built(const char *path) {
    return bench_format("%s/%s", variable_or("TENON_BUILD", "build"), path);
}

bench_server *bench_tenon(const char *name, const char *arguments) {
    const char *program = variable_or("TENON", bench_built("tenon"));
    return bench_command(name, bench_format("\"%s\" %s", program, arguments));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(void *path) {
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
        perror(path);
}

const char *bench_scratch(void) {
    static char *folder;
    if (!folder) {
        folder = bench_format("%s/tenon-bench-XXXXXX", variable_or("TMPDIR", "/tmp"));
        if (!mkdtemp(folder))
            bench_die("%s: %s", folder, strerror(errno));
        at_end(remove_tree, folder);
    }
    return folder;
}
