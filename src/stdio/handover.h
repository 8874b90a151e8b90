/* handover.h - what one program leaves to the next, in a file that has no name.
 *
 * The file is a line of JSON with the session's state, then the input that was read but not served,
 * then the output that was not yet written. The environment names its descriptor.
 */
#ifndef TENON_STDIO_HANDOVER_H
#define TENON_STDIO_HANDOVER_H

#include "mcp/session.h"

/* Returns a close-on-exec descriptor, at the end of the file, or -1 with errno set. */
int tenon_handover_write(const tenon_session *session, tenon_string unserved, tenon_string unsent);

/* For a session that was just opened. Appends to `unserved`, and to the session's output. */
bool tenon_handover_read(int fd, tenon_session *session, tenon_buffer *unserved);

/* The environment for a program that will find the handover at `fd`; NULL without memory. */
char **tenon_handover_environment(tenon_arena *arena, int fd);

/* The descriptor of the handover that was left to this program, or -1. Ask once, before a call
 * can start a process, which would inherit the variable and the file. */
int tenon_handover_claim(void);

#endif
