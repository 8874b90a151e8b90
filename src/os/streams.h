/* streams.h - this process's stdin and stdout, whatever kind they are, and out of harm's way.
 *
 * The order is take, then attach to read and write, and close last. An int that is returned is 0
 * or an errno.
 */
#ifndef TENON_OS_STREAMS_H
#define TENON_OS_STREAMS_H

#include <tenon/tenon.h>
#include <uv.h>

/* Opens the null device on any standard stream that is closed, so that no file is taken for one. */
bool tenon_streams_ensure(void);

bool tenon_stream_is_terminal(enum tenon_process_stream stream);

/* Moves both out of reach. stdout then leads to stderr and stdin is empty, so neither a stray
 * printf nor a child process can harm the protocol. */
int tenon_streams_take(void);

/* Puts them back as they were found; and undoes that. */
int tenon_streams_give_back(void);
void tenon_streams_take_again(void);

/* While input is awaited, `loop` calls `on_input` whenever a read would not wait. While output is
 * awaited, it takes a turn whenever a write would not. */
void tenon_streams_attach(uv_loop_t *loop, void (*on_input)(uv_loop_t *loop));
void tenon_streams_await(bool input, bool output);

/* Appends as much as fits the room that `bytes` has. Fails with EAGAIN if there is nothing yet, and
 * with EPIPE at the end. */
int tenon_streams_read(tenon_buffer *bytes);

/* Writes what goes without waiting, which may be nothing. Fails with EPIPE if nobody reads. */
int tenon_streams_write(tenon_string bytes, size_t *written);

/* Ends reading and writing, before the loop closes its handles, and undoes what other processes
 * that share the streams would notice. Safe in a signal handler. */
void tenon_streams_restore(void);

/* After the loop has closed its handles. */
void tenon_streams_close(void);

#endif
