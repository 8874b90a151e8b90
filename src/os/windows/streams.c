/* streams.c - stdin and stdout, each with a thread that does the waiting.
 *
 * A blocking read or write is all that works on every kind of handle that a client may pass. The
 * loop asks a stream's thread for one at a time, and is woken when it is done.
 */
#include "os/streams.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/system.h"
#include "os/windows/console.h"
#include "os/windows/convert.h"

enum { CHUNK = 256 << 10, STACK = 256 << 10 };

struct pump {
    /* The thread has these while the state is BUSY, and the loop otherwise. */
    HANDLE handle;
    int error;
    size_t start, end; /* of the bytes that were read and not yet taken, or are to be written */
    char bytes[CHUNK];

    int (*transfer)(struct pump *pump);
    uv_thread_t thread;
    CONDITION_VARIABLE asked;
    enum { IDLE, BUSY, DONE, DISMISSED } state; /* under the lock; once dismissed, the thread's */
};

static struct stream {
    int fd;
    struct pump *pump;
} input = {.fd = -1}, output = {.fd = -1};

static SRWLOCK lock = SRWLOCK_INIT;
static uv_async_t transferred;
static uv_idle_t reader;
static void (*input_callback)(uv_loop_t *loop);

static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

static HANDLE handle_of_fd(int fd) {
    return (HANDLE)_get_osfhandle(fd);
}

/* The C library and Windows each have their own idea of the standard streams. */
static bool redirect(int from, int to) {
    return _dup2(from, to) == 0 && SetStdHandle(standard[to], handle_of_fd(to));
}

static bool redirect_to_nothing(int fd) {
    int nothing = _open("NUL", _O_RDWR | _O_BINARY);
    bool done = nothing >= 0 && (nothing == fd || redirect(nothing, fd));
    if (nothing >= 0 && nothing != fd)
        _close(nothing);
    return done;
}

bool tenon_streams_ensure(void) {
    for (int fd = TENON_STDIN; fd <= TENON_STDERR; fd++) {
        if (_get_osfhandle(fd) < 0 && !redirect_to_nothing(fd))
            return false;
        _setmode(fd, _O_BINARY);
    }
    tenon_console_prepare();
    return true;
}

bool tenon_stream_is_terminal(enum tenon_process_stream stream) {
    return is_console(GetStdHandle(standard[stream]));
}

static int divert(void) {
    return redirect_to_nothing(TENON_STDIN) && redirect(TENON_STDERR, TENON_STDOUT) ? 0 : errno;
}

static bool move_stream(struct stream *stream, int from) {
    stream->fd = _dup(from);
    if (stream->fd >= 0)
        SetHandleInformation(handle_of_fd(stream->fd), HANDLE_FLAG_INHERIT, 0);
    return stream->fd >= 0;
}

int tenon_streams_take(void) {
    if (!move_stream(&input, TENON_STDIN) || !move_stream(&output, TENON_STDOUT))
        return errno;
    /* What a handler prints should show at once, and leave nothing to block the exit. */
    setvbuf(stdout, NULL, _IONBF, 0);
    return divert();
}

int tenon_streams_give_back(void) {
    return redirect(input.fd, TENON_STDIN) && redirect(output.fd, TENON_STDOUT) ? 0 : errno;
}

/* Should the diversion fail, the protocol is only less well guarded. */
void tenon_streams_take_again(void) {
    divert();
}

static int failure_of_stream(void) {
    DWORD code = GetLastError();
    return code == ERROR_BROKEN_PIPE || code == ERROR_NO_DATA || code == ERROR_PIPE_NOT_CONNECTED ||
                   code == ERROR_HANDLE_EOF
               ? EPIPE
               : tenon_errno_of(code);
}

static int read_console(struct pump *pump) {
    return tenon_console_read(pump->handle, pump->bytes, CHUNK, &pump->end);
}

/* An empty write to a pipe is read as no bytes, and is not its end. */
static int read_some(struct pump *pump) {
    DWORD size;
    if (!ReadFile(pump->handle, pump->bytes, CHUNK, &size, NULL) &&
        GetLastError() != ERROR_MORE_DATA)
        return failure_of_stream();
    pump->end = size;
    return size || PeekNamedPipe(pump->handle, NULL, 0, NULL, NULL, NULL) ? 0 : EPIPE;
}

static int write_some(struct pump *pump) {
    DWORD size;
    if (!WriteFile(pump->handle, pump->bytes, (DWORD)pump->end, &size, NULL))
        return failure_of_stream();
    pump->end = size;
    return 0;
}

static void run_pump(void *argument) {
    struct pump *pump = argument;
    AcquireSRWLockExclusive(&lock);
    while (pump->state != DISMISSED) {
        if (pump->state != BUSY) {
            SleepConditionVariableSRW(&pump->asked, &lock, INFINITE, 0);
            continue;
        }
        ReleaseSRWLockExclusive(&lock);
        pump->error = pump->transfer(pump);
        AcquireSRWLockExclusive(&lock);
        if (pump->state == BUSY) {
            pump->state = DONE;
            uv_async_send(&transferred);
        }
    }
    ReleaseSRWLockExclusive(&lock);
    CloseHandle(pump->handle);
    free(pump);
}

/* It has a handle of its own, since closing the last one can wait for a read that is under way. */
static struct pump *pump_create(int fd, int (*transfer)(struct pump *pump)) {
    HANDLE self = GetCurrentProcess();
    struct pump *pump = calloc(1, sizeof *pump);
    if (pump && DuplicateHandle(self, handle_of_fd(fd), self, &pump->handle, 0, false,
                                DUPLICATE_SAME_ACCESS)) {
        pump->transfer = transfer;
        if (tenon_system_start_worker(&pump->thread, STACK, run_pump, pump))
            return pump;
        CloseHandle(pump->handle);
    }
    free(pump);
    return NULL;
}

static unsigned state_of(const struct pump *pump) {
    AcquireSRWLockExclusive(&lock);
    unsigned state = pump->state;
    ReleaseSRWLockExclusive(&lock);
    return state;
}

static void set_state(struct pump *pump, unsigned state) {
    AcquireSRWLockExclusive(&lock);
    pump->state = state;
    if (state != IDLE)
        WakeConditionVariable(&pump->asked);
    ReleaseSRWLockExclusive(&lock);
}

static void on_idle(uv_idle_t *idle) {
    input_callback(idle->loop);
}

/* The turn that the wakeup brings about is all that it is for. */
void tenon_streams_attach(uv_loop_t *loop, void (*on_input)(uv_loop_t *loop)) {
    input_callback = on_input;
    uv_idle_init(loop, &reader);
    uv_async_init(loop, &transferred, NULL);
    input.pump =
        pump_create(input.fd, is_console(handle_of_fd(input.fd)) ? read_console : read_some);
    output.pump = pump_create(output.fd, write_some);
}

void tenon_streams_await(bool wants_input, bool wants_output) {
    (void)wants_output;
    unsigned state = input.pump ? state_of(input.pump) : DONE;
    if (wants_input && state == IDLE) {
        input.pump->start = input.pump->end = 0;
        set_state(input.pump, BUSY);
    }
    if (wants_input && state == DONE)
        uv_idle_start(&reader, on_idle);
    else
        uv_idle_stop(&reader);
}

int tenon_streams_read(tenon_buffer *bytes) {
    struct pump *pump = input.pump;
    if (!pump || state_of(pump) != DONE)
        return pump ? EAGAIN : ENOMEM;
    if (pump->error)
        return pump->error;
    size_t room = bytes->capacity - bytes->size - 1, size = pump->end - pump->start;
    size = size < room ? size : room;
    tenon_buffer_append(bytes, pump->bytes + pump->start, size);
    pump->start += size;
    if (pump->start == pump->end)
        set_state(pump, IDLE);
    return size ? 0 : EAGAIN;
}

/* Bytes count as written only once they have gone, so the next call tells of these. */
int tenon_streams_write(tenon_string bytes, size_t *written) {
    struct pump *pump = output.pump;
    *written = 0;
    if (!pump)
        return ENOMEM;
    unsigned state = state_of(pump);
    if (state == IDLE) {
        pump->end = bytes.size < CHUNK ? bytes.size : CHUNK;
        memcpy(pump->bytes, bytes.data, pump->end);
        set_state(pump, BUSY);
    } else if (state == DONE) {
        *written = pump->error ? 0 : pump->end;
        set_state(pump, IDLE);
        return pump->error;
    }
    return 0;
}

/* A thread that cannot be interrupted ends with the process. */
static void dismiss(struct stream *stream) {
    if (!stream->pump)
        return;
    HANDLE thread = stream->pump->thread;
    set_state(stream->pump, DISMISSED);
    stream->pump = NULL;
    CancelSynchronousIo(thread);
    CloseHandle(thread);
}

void tenon_streams_restore(void) {
    dismiss(&input);
    dismiss(&output);
}

static void close_stream(struct stream *stream) {
    if (stream->fd >= 0)
        _close(stream->fd);
    stream->fd = -1;
}

void tenon_streams_close(void) {
    close_stream(&input);
    close_stream(&output);
}
