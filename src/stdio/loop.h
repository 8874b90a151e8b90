/* loop.h - a libuv loop and the bell that wakes it, which begin and end together.
 *
 * libuv aborts if it lacks descriptors for its first loop, or memory when a descriptor is first
 * watched. From tenon_loop_open until tenon_loop_started, that becomes an exit with a message; so
 * every poll is started once between them.
 */
#ifndef TENON_STDIO_LOOP_H
#define TENON_STDIO_LOOP_H

#include "base/bell.h"

/* Returns a libuv error, or 0. */
int tenon_loop_open(uv_loop_t *loop, struct bell *bell, const char *program);
void tenon_loop_started(void);

/* Closes all its handles too. */
void tenon_loop_close(uv_loop_t *loop, const struct bell *bell);

#endif
