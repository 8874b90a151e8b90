#include "os/parent.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

static int channel = STDIN_FILENO;
static pid_t parent;

int tenon_parent_connect(void) {
    static const int caught_by_a_server[] = {SIGTERM, SIGINT, SIGHUP, SIGALRM};
    for (size_t i = 0; i < TENON_COUNT(caught_by_a_server); i++)
        signal(caught_by_a_server[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);

    parent = getppid();
    channel = STDIN_FILENO;
    int moved = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int nothing = moved < 0 ? -1 : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0)
        return errno;
    channel = moved;
    close(nothing);
    return 0;
}

int tenon_parent_receive(tenon_buffer *bytes) {
    enum { READ_SIZE = 64 << 10 };
    char *room = tenon_buffer_reserve(bytes, READ_SIZE);
    if (!room)
        return ENOMEM;
    ssize_t size;
    do
        size = read(channel, room, READ_SIZE);
    while (size < 0 && errno == EINTR);
    if (size <= 0)
        return size ? errno : EPIPE;
    bytes->size += (size_t)size;
    return 0;
}

int tenon_parent_send(tenon_string bytes) {
    return tenon_file_write(channel, TENON_AT_POSITION, bytes);
}

/* The socket stays open while any other fork of the parent lives, so its end is not enough. */
static void die_with_parent(void *unused) {
    (void)unused;
    enum { LOOK_MILLISECONDS = 100 };
    struct pollfd ended = {.fd = channel, .events = POLLIN};
    while (poll(&ended, 1, LOOK_MILLISECONDS) <= 0 && getppid() == parent)
        continue;
    kill(-getpid(), SIGKILL);
    _Exit(EXIT_FAILURE);
}

int tenon_parent_watch(void) {
    uv_thread_t watcher;
    uv_thread_options_t small = {UV_THREAD_HAS_STACK_SIZE, 256 << 10};
    return -uv_thread_create_ex(&watcher, &small, die_with_parent, NULL);
}
