/* client.h - what the parts of the benchmarks' client share. */
#ifndef TENON_BENCH_CLIENT_H
#define TENON_BENCH_CLIENT_H

#include "bench.h"

#include <jansson.h>
#include <sys/types.h>

/* support.c */

typedef struct bytes {
    char *data; /* ends in a NUL that size does not count */
    size_t size, room;
} bytes;

char *bytes_reserve(bytes *buffer, size_t more); /* returns the end of the data */
void bytes_append(bytes *buffer, const char *data, size_t size);
void bytes_puts(bytes *buffer, const char *text);

/* Has `release(thing)` run at exit, latest first. */
void at_end(void (*release)(void *), void *thing);

const char *last_failure(void); /* what bench_failed noted */

/* program.c */

extern struct settings {
    const char *only;
    int rounds;
    double turn; /* seconds */
} settings;

/* table.c */

bool any_trial_failed(void);

/* child.c. A wait ends at the caller's alarm(2). Start and exchange tell bench_failed of a fault.
 */

typedef struct child {
    pid_t pid; /* 0 unless it runs */
    int input, output;
    bytes received;
} child;

/* The words of `command`, the first as a path, so that no start pays for a search of PATH. */
char **child_words(const char *command);

bool child_start(child *process, char **words);

/* Sends all of `request`, and reads until `received` has `lines` lines. */
bool child_exchange(child *process, const bytes *request, size_t lines);

/* Ends its input, reads its output to the end, and returns whether it exited with 0. */
bool child_finish(child *process);

enum { PATIENCE = 60 }; /* seconds after which a wait counts as a hang */

/* reply.c */

/* Parsing a large reply costs more than serving it, so the last one is kept, and a reply that
 * differs from it only in its id is not parsed again. */
typedef struct reply {
    bytes line;
    size_t id_offset;
    json_t *message;
} reply;

/* Ids all have the same width, so that the replies to one call all have the same length. */
enum { ID_DIGITS = 9, FIRST_ID = 100000000 };

/* Makes `line` the last reply and returns its id, or 0 if it is no reply. */
long reply_read(reply *last, const char *line, size_t size);
const json_t *reply_text(const reply *last); /* NULL if it has none */
bool reply_answers(const reply *last, const bench_call *call);
bool reply_lists_tools(const reply *last);
void reply_free(reply *last);

/* server.c */

const char *server_name(const bench_server *server); /* NULL for NULL */

/* system.c */

bool pin_to_one_core(void);
double peak_memory_of(pid_t pid);

#endif
