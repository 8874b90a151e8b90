#include "os/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static struct stream {
    int fd;
    int flags_found; /* other processes may share them, so they are put back */
    bool pollable;   /* a file is not, but it never has to be waited for */
    bool nonblocking, widened;
    uv_poll_t poll;
} input = {.fd = -1}, output = {.fd = -1};

static uv_idle_t file_reader;
static void (*input_callback)(uv_loop_t *loop);

bool tenon_streams_ensure(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            return false;
    return true;
}

bool tenon_stream_is_terminal(enum tenon_process_stream stream) {
    return isatty((int)stream);
}

static bool move_stream(struct stream *stream, int from) {
    *stream = (struct stream){.fd = fcntl(from, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                              .flags_found = fcntl(from, F_GETFL)};
    return stream->fd >= 0;
}

static int divert(void) {
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    bool diverted =
        nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
    int error = diverted ? 0 : errno;
    tenon_file_close(&nothing);
    return error;
}

int tenon_streams_take(void) {
    if (!move_stream(&input, STDIN_FILENO) || !move_stream(&output, STDOUT_FILENO))
        return errno;
    /* What a handler prints should show at once, and leave nothing to block the exit. */
    setvbuf(stdout, NULL, _IONBF, 0);
    return divert();
}

int tenon_streams_give_back(void) {
    tenon_streams_restore();
    return dup2(input.fd, STDIN_FILENO) >= 0 && dup2(output.fd, STDOUT_FILENO) >= 0 ? 0 : errno;
}

/* Should the diversion fail, the protocol is only less well guarded. */
void tenon_streams_take_again(void) {
    divert();
    if (output.nonblocking)
        fcntl(output.fd, F_SETFL, output.flags_found | O_NONBLOCK);
}

/* libuv makes what it polls non-blocking. Only a write to a pipe or a socket needs that: a read
 * follows readiness, and a terminal's flags are also the shell's. */
static void attach(struct stream *stream, uv_loop_t *loop) {
    uv_handle_type kind = uv_guess_handle(stream->fd);
    stream->pollable = kind != UV_FILE && uv_poll_init(loop, &stream->poll, stream->fd) == 0;
    stream->nonblocking = stream->pollable && stream == &output && kind != UV_TTY;
    if (stream->pollable && !stream->nonblocking)
        fcntl(stream->fd, F_SETFL, stream->flags_found);
}

void tenon_streams_attach(uv_loop_t *loop, void (*on_input)(uv_loop_t *loop)) {
    input_callback = on_input;
    uv_idle_init(loop, &file_reader);
    /* In this order, since the two may be one socket. */
    attach(&input, loop);
    attach(&output, loop);
}

/* If the poll failed, so will the read or the write, which says what to make of that. */
static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    if (poll == &input.poll)
        input_callback(poll->loop);
}

static void on_idle(uv_idle_t *idle) {
    input_callback(idle->loop);
}

static void await(struct stream *stream, bool wanted, int events) {
    if (!stream->pollable || wanted == (uv_is_active((uv_handle_t *)&stream->poll) != 0))
        return;
    if (wanted)
        uv_poll_start(&stream->poll, events, on_ready);
    else
        uv_poll_stop(&stream->poll);
}

void tenon_streams_await(bool wants_input, bool wants_output) {
    await(&input, wants_input, UV_READABLE);
    await(&output, wants_output, UV_WRITABLE);
    if (wants_input && !input.pollable)
        uv_idle_start(&file_reader, on_idle);
    else
        uv_idle_stop(&file_reader);
}

/* A wider pipe passes a large message in one turn. It is only faster, so a refusal is no loss. */
static void widen_if_large(struct stream *stream, size_t size) {
    if (stream->widened || size < 32 << 10)
        return;
    stream->widened = true;
#ifdef F_SETPIPE_SZ
    fcntl(stream->fd, F_SETPIPE_SZ, 1 << 20);
#endif
}

/* A reset is how a socket ends when the client leaves with replies unread. */
static int last_error(void) {
    return errno == EINTR ? EAGAIN : errno == ECONNRESET ? EPIPE : errno;
}

int tenon_streams_read(tenon_buffer *bytes) {
    widen_if_large(&input, bytes->size);
    ssize_t size = read(input.fd, bytes->data + bytes->size, bytes->capacity - bytes->size - 1);
    if (size <= 0)
        return size ? last_error() : EPIPE;
    bytes->size += (size_t)size;
    return 0;
}

int tenon_streams_write(tenon_string bytes, size_t *written) {
    widen_if_large(&output, bytes.size);
    ssize_t size;
    do
        size = write(output.fd, bytes.data, bytes.size);
    while (size < 0 && errno == EINTR);
    *written = size < 0 ? 0 : (size_t)size;
    return size >= 0 || errno == EAGAIN ? 0 : last_error();
}

void tenon_streams_restore(void) {
    if (output.nonblocking)
        fcntl(output.fd, F_SETFL, output.flags_found);
}

void tenon_streams_close(void) {
    tenon_file_close(&input.fd);
    tenon_file_close(&output.fd);
}
