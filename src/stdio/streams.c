#include "stdio/streams.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system.h"

bool tenon_streams_ensure(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            return false;
    return true;
}

static bool move_stream(tenon_stream *stream, int from) {
    *stream = (tenon_stream){.fd = fcntl(from, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                             .flags_found = fcntl(from, F_GETFL)};
    return stream->fd >= 0;
}

/* libuv makes what it polls non-blocking. Only a write to a pipe or a socket needs that: a read
 * follows readiness or is meant to wait, and a terminal's flags are also the shell's. */
static void prepare_stream(tenon_stream *stream, uv_loop_t *loop, bool is_output) {
    uv_handle_type kind = uv_guess_handle(stream->fd);
    stream->pollable = kind != UV_FILE && uv_poll_init(loop, &stream->poll, stream->fd) == 0;
    stream->is_terminal = kind == UV_TTY;
    if (stream->pollable && (!is_output || stream->is_terminal))
        tenon_stream_restore(stream);
}

static bool divert_standard_streams(void) {
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0)
        return false;
    bool diverted = dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
    close(nothing);
    return diverted;
}

bool tenon_streams_take(tenon_stream *input, tenon_stream *output, uv_loop_t *loop) {
    if (!move_stream(input, STDIN_FILENO) || !move_stream(output, STDOUT_FILENO) ||
        !divert_standard_streams())
        return false;
    /* What a handler prints should show at once, and leave nothing to block the exit. */
    setvbuf(stdout, NULL, _IONBF, 0);

    /* In this order, since the two may be one socket. */
    prepare_stream(input, loop, false);
    prepare_stream(output, loop, true);
    return true;
}

bool tenon_streams_give_back(const tenon_stream *input, const tenon_stream *output) {
    tenon_stream_restore(output);
    return dup2(input->fd, STDIN_FILENO) >= 0 && dup2(output->fd, STDOUT_FILENO) >= 0;
}

/* Should the diversion fail, the protocol is only less well guarded. */
void tenon_streams_take_again(const tenon_stream *output) {
    divert_standard_streams();
    if (output->pollable && !output->is_terminal)
        fcntl(output->fd, F_SETFL, output->flags_found | O_NONBLOCK);
}

void tenon_stream_watch(tenon_stream *stream, bool wanted, int events, uv_poll_cb on_ready) {
    if (!stream->pollable || wanted == (uv_is_active((uv_handle_t *)&stream->poll) != 0))
        return;
    if (wanted)
        uv_poll_start(&stream->poll, events, on_ready);
    else
        uv_poll_stop(&stream->poll);
}

void tenon_stream_widen(tenon_stream *stream) {
    if (!stream->widened)
        tenon_system_widen_pipe(stream->fd);
    stream->widened = true;
}

void tenon_stream_restore(const tenon_stream *stream) {
    fcntl(stream->fd, F_SETFL, stream->flags_found);
}
