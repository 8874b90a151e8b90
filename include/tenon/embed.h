/* embed.h - a server inside an application that has a loop of its own, of any kind.
 *
 * The application moves the bytes and does the waiting. The library touches no signal and no
 * standard stream, and never exits. Call these from one thread at a time, and never from a handler,
 * a middleware hook or a callback of the host.
 */
#ifndef TENON_EMBED_H
#define TENON_EMBED_H

#include <tenon/linkage.h>
#include <tenon/program.h>

TENON_BEGIN_DECLS

typedef struct tenon_embed tenon_embed;

/* Both callbacks may come from any thread, several at once, and should return quickly. Neither
 * comes after the first tenon_embed_close. */
typedef struct tenon_host {
    void *context;
    void (*wake)(void *context); /* have tenon_embed_run called soon; NULL if you poll */
    void (*log)(void *context, const char *message); /* a warning; NULL to drop them */
    const char *const *options;                      /* as for tenon_registry_open */
    bool runs_handlers; /* in tenon_embed_run and on no worker, as if all were TENON_INLINE */
} tenon_host;

/* Copies the two structs. The program's texts, states and live must last until it is closed. */
tenon_embed *tenon_embed_open(const tenon_program *program, const tenon_host *host,
                              tenon_error *error);

/* Does all that can be done without waiting; any connection may then have output. Call it after a
 * wake, after anything that you did to a connection, and when the seconds that it returns have
 * passed. Those are INFINITY if no deadline is ahead. */
double tenon_embed_run(tenon_embed *embed);

/* Closes the connections that are left, asks every handler to stop, and waits for them for at most
 * `seconds`. If it returns true, all is freed. If not, a call is still under way, and may use its
 * toolset's state: keep that, and either call this again later or leave the server as it is. */
bool tenon_embed_close(tenon_embed *embed, double seconds);

/* One client. All of a server's connections share its tools, and the order within each toolset. */
typedef struct tenon_connection tenon_connection;

/* NULL without memory. */
tenon_connection *tenon_connection_open(tenon_embed *embed);

/* False while the client is too far ahead, and once its input has ended: stop reading then. */
bool tenon_connection_wants_input(const tenon_connection *connection);

/* Copies bytes from the client, cut anywhere. Without memory it takes none, and returns false. */
bool tenon_connection_feed(tenon_connection *connection, tenon_string bytes);

/* What was fed is still answered. */
void tenon_connection_end_input(tenon_connection *connection);

/* What is to be sent, which stays valid until you next call any of these; and how much of it has
 * been. New calls wait while much is unsent. */
tenon_string tenon_connection_output(const tenon_connection *connection);
void tenon_connection_note_sent(tenon_connection *connection, size_t size);

/* Whether all output is sent and no more will come: the input has ended, or memory ran out. */
bool tenon_connection_is_finished(const tenon_connection *connection);

/* At any time. Its calls are cancelled, but a write that is under way may finish. */
void tenon_connection_close(tenon_connection *connection);

TENON_END_DECLS

#endif
