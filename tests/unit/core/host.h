/* host.h - an application for the tests of embedding: it sleeps unless it is woken, or told when.
 */
#ifndef TENON_TESTS_HOST_H
#define TENON_TESTS_HOST_H

#include <stdatomic.h>
#include <uv.h>

#include "unit.h"

struct host {
    tenon_embed *server;
    tenon_connection *client;
    uv_mutex_t lock; /* guards the three below */
    uv_cond_t woken;
    bool is_woken;
    tenon_buffer log;
    tenon_buffer output; /* of `client`, since the last host_await */
    atomic_size_t wakes;
};

/* Fills in the callbacks of `settings`. */
void host_open(struct host *host, tenon_program program, tenon_host settings);
void host_close(struct host *host);

/* `arguments` is the inside of an object. Progress is asked for. */
void host_call(tenon_connection *client, int id, const char *tool, const char *arguments);
void host_cancel(tenon_connection *client, int id);

/* Runs the server, and returns the output so far, which is cleared by the next host_await. */
const char *host_run(struct host *host);

/* Runs and sleeps until the output holds `part`, and returns it. */
const char *host_await(struct host *host, const char *part);

#define assert_holds(text, part) ck_assert_msg(strstr(text, part), "%.900s", text)

#endif
