/* signals.h - what the system sends a process, and above all a request to end. */
#ifndef TENON_OS_SIGNALS_H
#define TENON_OS_SIGNALS_H

#include "os/wakeup.h"

/* Makes a closed pipe and a file at its size limit errors like any other. */
void tenon_signals_prepare(void);

/* From now until the release, a request to end sends `wakeup`. If the process is still there 900 ms
 * later, it exits. */
void tenon_signals_catch(tenon_wakeup *wakeup);
void tenon_signals_release(void);

bool tenon_signals_ask_to_end(void);

/* Dies of the request to end, if one came: only then does a shell stop its own script. */
void tenon_signals_obey(void);

/* libuv aborts if it lacks descriptors for its first loop, or memory when a stream is first
 * awaited. Until this is called with NULL, that becomes an exit with a message from `program`. */
void tenon_signals_explain_aborts(const char *program);

#endif
