#include "stdio/loop.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "base/log.h"

static const char *starting; /* the program's name, while aborts are explained */
static struct sigaction action_found;

/* abort(3) leaves errno as it was. With any other cause, the abort goes on. */
static void on_abort(int number) {
    (void)number;
    if (!tenon_is_shortage(errno))
        return;
    tenon_log(starting, "cannot start: %s", strerror(errno)); // NOLINT(bugprone-signal-handler)
    _exit(EXIT_FAILURE);
}

void tenon_loop_started(void) {
    if (starting)
        sigaction(SIGABRT, &action_found, NULL);
    starting = NULL;
}

int tenon_loop_open(uv_loop_t *loop, struct bell *bell, const char *program) {
    if (!bell_open(bell))
        return uv_translate_sys_error(errno);
    starting = program;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, &action_found);
    int error = uv_loop_init(loop);
    if (error) {
        tenon_loop_started();
        bell_close(bell);
    }
    return error;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

void tenon_loop_close(uv_loop_t *loop, const struct bell *bell) {
    tenon_loop_started();
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
    bell_close(bell);
}
