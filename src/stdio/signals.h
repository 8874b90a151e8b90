/* signals.h - a request to terminate, heard by the loop and obeyed within a second in any case. */
#ifndef TENON_STDIO_SIGNALS_H
#define TENON_STDIO_SIGNALS_H

#include "base/bell.h"
#include "stdio/streams.h"

/* From now until the release, SIGTERM, SIGINT and SIGHUP ring the bell. */
void tenon_signals_catch(const struct bell *bell, const tenon_stream *output);
void tenon_signals_release(void);

/* The signal that came, or 0. */
int tenon_signals_ask_to_end(void);

#endif
