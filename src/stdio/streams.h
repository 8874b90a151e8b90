/* streams.h - the protocol's two descriptors: whatever kind they are, and out of harm's way. */
#ifndef TENON_STDIO_STREAMS_H
#define TENON_STDIO_STREAMS_H

#include <stdbool.h>
#include <uv.h>

typedef struct tenon_stream {
    int fd;
    int flags_found; /* other processes may share them, so they are put back */
    bool pollable;   /* a file is not, but it never has to be waited for */
    bool is_terminal, widened;
    uv_poll_t poll;
} tenon_stream;

/* Opens /dev/null on any of 0, 1 and 2 that is closed, so that no file is taken for one of them. */
bool tenon_streams_ensure(void);

/* Moves the protocol to private descriptors. Descriptor 1 then leads to stderr and 0 to /dev/null,
 * so neither a stray printf nor a child process can harm it. Returns false with errno set. */
bool tenon_streams_take(tenon_stream *input, tenon_stream *output, uv_loop_t *loop);

/* Puts the protocol back on 0 and 1 as it was found, for exec; and undoes that, if exec fails. */
bool tenon_streams_give_back(const tenon_stream *input, const tenon_stream *output);
void tenon_streams_take_again(const tenon_stream *output);

/* Starts or stops waiting for a pollable stream. */
void tenon_stream_watch(tenon_stream *stream, bool wanted, int events, uv_poll_cb on_ready);

/* Lets large messages through in fewer turns, once one has been seen. */
void tenon_stream_widen(tenon_stream *stream);

/* Safe in a signal handler. */
void tenon_stream_restore(const tenon_stream *stream);

#endif
