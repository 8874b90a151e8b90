/* soak.c - one server, a seeded mixture of good and bad calls, and what it holds meanwhile.
 *
 *     soak [CALLS]     10,000,000 by default; Linux only, as it reads /proc
 */
#include "client/client.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { IN_FLIGHT = 500, STAGES = 10, FULL_POOL = 64 };

/* A worker for each toolset may join a full pool. The allocator's slack varies a little. */
enum { SPARE_THREADS = 8, SPARE_KILOBYTES = 2048 };

#define CALL(tool, arguments)                                                                      \
    "\"method\":\"tools/call\",\"params\":{\"name\":\"" tool "\",\"arguments\":{" arguments "}}}"

static const struct kind {
    int weight;
    const char *request; /* after the id */
    const char *reply;   /* a part of it; NULL if the call is cancelled, and must get none */
} kinds[] = {
    {3000, CALL("add", "\"a\":2,\"b\":3"), "\"text\":\"5\""},
    {1000, CALL("echo", "\"text\":\"caf\\u00e9\\n\""), "\"café\\n\""},
    {500, CALL("describe_place", "\"location\":{\"city\":\"Oslo\"},\"tags\":[\"old\"]"), "Oslo"},
    {500, CALL("calculator", "\"expression\":\"6 * (3 + 4)\""), "\"result\":\"42\""},
    {300, CALL("json_tool", "\"operation\":\"format\",\"json\":\"[1,2]\""), "\"success\":true"},
    {100, CALL("generate_uuid", ""), "structuredContent"},
    {500, CALL("wait", "\"seconds\":0"), "waited"},
    {300, CALL("read_text_file", "\"path\":\"note\""), "a needle"},
    {100, CALL("list_directory", "\"path\":\".\""), "[FILE] note"},
    {50, CALL("grep_files", "\"path\":\".\",\"pattern\":\"ne+dle\""), "a needle"},
    {2, CALL("write_file", "\"path\":\"note\",\"content\":\"a needle\""), "Successfully"},
    {100, CALL("evo_list", ""), "[]"},
    {2, CALL("cas_add", "\"content\":\"the same blob\""), "\"}]}}"},
    {2, CALL("get_current_datetime", "\"timezone\":\"Europe/Oslo\""), "iso8601"},
    {2, CALL("run_command", "\"command\":\"echo\",\"args\":[\"a\",\"b\"]"), "a b\\n"},
    {500, "\"method\":\"ping\"}", "\"result\":{}"},
    {10, "\"method\":\"tools/list\"}", "inputSchema"},

    {200, CALL("wait", "\"seconds\":3600"), NULL},
    {700, CALL("add", "\"a\":\"two\""), "type_mismatch"},
    {300, CALL("calculator", "\"expression\":\"1 / 0\""), "\"isError\":true"},
    {200, CALL("read_text_file", "\"path\":\"absent\""), "\"isError\":true"},
    {100, CALL("grep_files", "\"path\":\".\",\"pattern\":\"(\""), "\"isError\":true"},
    {100, CALL("cas_get", "\"hash\":\"none\""), "\"isError\":true"},
    {50, CALL("run_command", "\"command\":\"true\""), "\"isError\":true"},
    {200, CALL("no_such_tool", ""), "-32602"},
    {300, "\"method\":\"no/such/method\"}", "-32601"},
    {300, "\"method\":7}", "-32600"},
    {300, "\"method\":\"ping\",\"params\":{\"cut short", "-32700"},
    {300, "\"method\":\"\xff\"}", "-32700"},
};

static const struct kind slow = {0, CALL("wait", "\"seconds\":0.5"), "waited"};

static child server;
static bytes requests;
static long next_id;

static const struct kind *any_kind(void) {
    static unsigned short seed[3] = {1, 2, 3};
    static int total;
    if (!total)
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
            total += kinds[i].weight;
    const struct kind *kind = kinds;
    for (long lot = nrand48(seed) % total; lot >= kind->weight; kind++)
        lot -= kind->weight;
    return kind;
}

#define HEAD "{\"jsonrpc\":\"2.0\",\"id\":"

static void add_request(const struct kind *kind) {
    char text[128];
    snprintf(text, sizeof text, HEAD "%ld,", next_id);
    bytes_puts(&requests, text);
    bytes_puts(&requests, kind->request);
    bytes_puts(&requests, "\n");
    if (!kind->reply) {
        snprintf(text, sizeof text,
                 "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\","
                 "\"params\":{\"requestId\":%ld}}\n",
                 next_id);
        bytes_puts(&requests, text);
    }
    next_id++;
}

/* Sends `count` calls at once, all of the kind `only` unless that is NULL. A second reply, or one
 * that is not owed, is found in this round or as a stranger in the next. */
static void play_round(long count, const struct kind *only) {
    const char *owed[IN_FLIGHT];
    long first = next_id;
    size_t replies = 0;
    requests.size = 0;
    for (long i = 0; i < count; i++) {
        const struct kind *kind = only ? only : any_kind();
        add_request(kind);
        owed[i] = kind->reply;
        replies += kind->reply != NULL;
    }
    alarm(PATIENCE);
    if (!child_exchange(&server, &requests, replies))
        bench_die("after %ld calls: %s", first, last_failure());

    for (char *line = server.received.data, *end; replies && *line; line = end + 1) {
        if (!(end = strchr(line, '\n')))
            bench_die("more than was asked for: %s", line);
        *end = '\0';
        bool has_id = strncmp(line, HEAD, strlen(HEAD)) == 0;
        long i = has_id ? strtol(line + strlen(HEAD), NULL, 10) - first : -1;
        if (i < 0 || i >= count || !owed[i])
            bench_die("a reply that is not owed: %s", line);
        if (!strstr(line, owed[i]))
            bench_die("a reply without %s: %s", owed[i], line);
        owed[i] = NULL;
    }
}

struct holdings {
    long kilobytes, descriptors, threads, children;
};

static long count_in_proc(const char *folder) {
    glob_t found;
    if (glob(bench_format("/proc/%d/%s/*", (int)server.pid, folder), 0, NULL, &found))
        bench_die("cannot list the server's %s in /proc", folder);
    long count = (long)found.gl_pathc;
    globfree(&found);
    return count;
}

/* The number after `key` in the status file of a process, or -1. */
static long status_of(const char *path, const char *key) {
    FILE *status = fopen(path, "r");
    long number = -1;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtol(line + strlen(key), NULL, 10);
    if (status)
        fclose(status);
    return number;
}

static long count_children(void) {
    glob_t processes;
    if (glob("/proc/[0-9]*/status", 0, NULL, &processes))
        bench_die("cannot list the processes in /proc");
    long count = 0;
    for (size_t i = 0; i < processes.gl_pathc; i++)
        count += status_of(processes.gl_pathv[i], "PPid:") == server.pid;
    globfree(&processes);
    return count;
}

/* A cancelled call may still be on its way out, so the server is given a moment. */
static struct holdings look(void) {
    usleep(200000);
    return (struct holdings){status_of(bench_format("/proc/%d/status", (int)server.pid), "VmRSS:"),
                             count_in_proc("fd"), count_in_proc("task"), count_children()};
}

static void start(void) {
    const char *program = getenv("TENON");
    const char *command =
        bench_format("'%s' --tools files,store,basics,examples --allow-command echo "
                     "--store '%s/store/store.db' '%s'",
                     program ? program : "build/tenon", bench_scratch(), bench_scratch());
    if (!child_start(&server, child_words(command)))
        bench_die("%s", last_failure());

    /* What a server gathers once is gathered here: every library, the store, and all workers. */
    play_round(1,
               &(struct kind){0, CALL("write_file", "\"path\":\"note\",\"content\":\"a needle\""),
                              "Successfully"});
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        play_round(1, &kinds[i]);
    play_round(FULL_POOL, &slow);
}

int main(int argc, char **argv) {
    long calls = argc > 1 ? strtol(argv[1], NULL, 10) : 10000000;
    if (argc > 2 || calls < STAGES)
        bench_die("usage: soak [CALLS], of which there are %d at least", STAGES);
    start();
    struct holdings first = look();
    long sent = 0, halfway_kilobytes = 0;
    double began = bench_now();

    printf("%10s %8s %10s %12s %8s %9s\n", "calls", "seconds", "kilobytes", "descriptors",
           "threads", "children");
    for (long stage = 1; stage <= STAGES; stage++) {
        for (long left; (left = calls * stage / STAGES - sent) > 0;) {
            long count = left < IN_FLIGHT ? left : IN_FLIGHT;
            play_round(count, NULL);
            sent += count;
        }
        struct holdings now = look();
        printf("%10ld %8.0f %10ld %12ld %8ld %9ld\n", sent, bench_now() - began, now.kilobytes,
               now.descriptors, now.threads, now.children);
        fflush(stdout);

        if (stage <= STAGES / 2 && now.kilobytes > halfway_kilobytes)
            halfway_kilobytes = now.kilobytes;
        if (now.kilobytes > halfway_kilobytes + SPARE_KILOBYTES)
            bench_die("the server's memory grows");
        if (now.descriptors > first.descriptors || now.threads > FULL_POOL + SPARE_THREADS ||
            now.children)
            bench_die("the server gathers descriptors, threads or children");
    }
    if (!child_finish(&server) || server.received.size)
        bench_die("the server did not end cleanly: %s", server.received.data);
    printf("Each call was answered once, and the server stayed flat.\n");
    free(requests.data);
    free(server.received.data);
    return 0;
}
