/* bench.h - the client that every benchmark is written on.
 *
 * A benchmark is a list of rows. A row is one piece of work and the entries that compete at it,
 * the first being the one on trial:
 *
 *     int main(int argc, char **argv) {
 *         bench_begin(argc, argv, BENCH_ONE_CORE);
 *         bench_server *tenon = bench_tenon("tenon", "--tools examples");
 *         bench_call add = {.tool = "add", .arguments = "{\"a\":2,\"b\":3}", .equals = "5"};
 *         BENCH_ROW("add", bench_calling(tenon, &add),
 *                   bench_within(2, bench_calling(bench_baseline(), &add)),
 *                   bench_faster(4, bench_calling(bench_peer("reference"), &add)));
 *         return bench_end();
 *     }
 *
 * Entries take turns, round by round, so that a busy moment hits them all. Each turn gives the
 * median of its samples, and the table has the median of the turns. The clock runs from the first
 * byte sent to the last byte received: requests are built before that, and replies checked after.
 *
 * Every benchmark takes the same words:
 *     NAME=COMMAND   a peer; COMMAND is split as a shell would, but no shell runs it
 *     --only TEXT    only the rows whose name has TEXT in it
 *     --rounds N     turns for each entry (5)
 *     --turn MS      how long a turn goes on taking samples; it takes one at least (40)
 *     --cores WHICH  `one` pins the client and all that it starts to a core; `all` does not
 *
 * Whatever these functions return lasts until the program exits, which also stops the servers and
 * removes the scratch folder. If memory runs out, they exit.
 */
#ifndef TENON_BENCH_H
#define TENON_BENCH_H

#include <stdbool.h>
#include <stddef.h>

#define BENCH_PRINTF(text, values) __attribute__((format(printf, text, values)))

/* The program */

enum bench_cores { BENCH_ONE_CORE, BENCH_ALL_CORES };

/* Reads the command line. `cores` holds unless --cores is given. */
void bench_begin(int argc, char **argv, enum bench_cores cores);

/* The exit status: 1 if an entry on trial gave a wrong answer or none. A missed target is only
 * marked, as timings depend on the machine. */
int bench_end(void);

/* Whether --only keeps this row. Ask before costly preparation. */
bool bench_wanted(const char *work);

_Noreturn void bench_die(const char *format, ...) BENCH_PRINTF(1, 2);
double bench_now(void);         /* seconds on the monotonic clock */
void *bench_alloc(size_t size); /* zeroed */
char *bench_format(const char *format, ...) BENCH_PRINTF(1, 2);
char *bench_quote(const char *text);               /* UTF-8 text as a JSON string, quotes and all */
char *bench_repeat(const char *text, size_t size); /* as many whole copies as fit in `size` */
const char *bench_scratch(void);                   /* a folder of this run's own, under $TMPDIR */
const char *bench_built(const char *path);         /* `path` under $TENON_BUILD, or else build/ */

/* Servers. One starts and shakes hands at its first call, and again after a failure. */

typedef struct bench_server bench_server;

bench_server *bench_command(const char *name, const char *command);
bench_server *bench_tenon(const char *name, const char *arguments); /* $TENON, or build/tenon */

/* `cat`, the least that a server could do. Its reply to any call must be the request itself. */
bench_server *bench_baseline(void);

/* The peers of the command line, by name or by position; NULL if there is no such peer. */
bench_server *bench_peer(const char *name);
bench_server *bench_peer_at(size_t index);

/* The same program with more words, such as a folder to serve. NULL gives NULL. */
bench_server *bench_with(const bench_server *server, const char *arguments);

/* Ends its input and waits for it. A later call starts it anew. */
void bench_stop(bench_server *server);

/* Calls. The checks apply to the first text block, and each may be left out. */

enum { BENCH_MAX_IN_FLIGHT = 1024 };

typedef struct bench_call {
    const char *tool;
    const char *arguments; /* a JSON object, on one line */
    const char *equals, *contains;
    bool (*accepts)(const char *text, size_t size, const void *expected);
    const void *expected;
    bool refused;  /* it must fail, in band or as a protocol error; otherwise it must not */
    int in_flight; /* this many are sent at once, and the time is that of one */
} bench_call;

/* Makes an untimed call, as for preparation, and returns its text, which lasts until the server's
 * next call. Exits if the call fails. */
const char *bench_ask(bench_server *server, const char *tool, const char *arguments);

/* Samples. Each function takes one, or returns bench_failed(why). */

double bench_time_call(bench_server *server, const bench_call *call);
double bench_time_start(bench_server *server);  /* from spawn until tools/list is answered */
double bench_peak_memory(bench_server *server); /* so far, in bytes; Linux only */

/* Runs a command to its end, reading its output. It must exit with 0, having printed `contains`
 * unless that is NULL. */
double bench_time_command(const char *command, const char *contains);

/* Notes why a sample could not be taken, and returns NAN, which any sum passes on. */
double bench_failed(const char *format, ...) BENCH_PRINTF(1, 2);

/* Rows */

typedef struct bench_entry {
    const char *name; /* an entry without one is left out, as is that of a NULL server */
    double (*sample)(void *state);
    void *state;
    bool bytes;    /* samples are sizes, not seconds */
    double within; /* the target: the first entry takes at most this many times as much, */
    double faster; /* or is at least this many times as fast */
} bench_entry;

bench_entry bench_calling(bench_server *server, const bench_call *call); /* copies *call */
bench_entry bench_starting(bench_server *server);
bench_entry bench_weighing(bench_server *server); /* peak memory once tools/list is answered */
bench_entry bench_running(const char *name, const char *command, const char *contains);

/* For any other work, such as calls that differ each time, or bare system calls. `sample` does the
 * work once, and returns the seconds that the part which counts took. */
bench_entry bench_sampling(const char *name, double (*sample)(void *state), void *state);

/* The entry under another name, or with a target. */
bench_entry bench_named(const char *name, bench_entry entry);
bench_entry bench_within(double times, bench_entry entry);
bench_entry bench_faster(double times, bench_entry entry);

/* Measures and prints one row, after a turn each to warm up. Returns the first entry's figure, or
 * NAN if it failed or --only leaves the row out. */
double bench_row(const char *work, const bench_entry *entries, size_t count);
#define BENCH_ROW(work, ...)                                                                       \
    bench_row(work, (const bench_entry[]){__VA_ARGS__},                                            \
              sizeof((const bench_entry[]){__VA_ARGS__}) / sizeof(bench_entry))

#endif
