#include "os/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#include "os/log.h"
#include "os/streams.h"

/* The loop may be stuck in an inline handler or a write, so an alarm stands behind it. */
enum { LAST_RESORT_MICROSECONDS = 900000 };

static const int endings[] = {SIGTERM, SIGINT, SIGHUP};
static struct sigaction actions_found[TENON_COUNT(endings)], abort_found;
static tenon_wakeup *loop_wakeup;
static atomic_int asked_to_end;
static const char *starting; /* the program's name, while aborts are explained */

void tenon_signals_prepare(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* or the exit status of a handler's child would be thrown away */
}

static void on_alarm(int number) {
    (void)number;
    tenon_streams_restore(); // NOLINT(bugprone-signal-handler): it is one fcntl
    _Exit(EXIT_FAILURE);
}

static void on_ending(int number) {
    int interrupted_errno = errno;
    if (!atomic_exchange(&asked_to_end, number)) {
        signal(SIGALRM, on_alarm);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = LAST_RESORT_MICROSECONDS},
                  NULL);
        tenon_wakeup_send(loop_wakeup);
    }
    errno = interrupted_errno;
}

void tenon_signals_catch(tenon_wakeup *wakeup) {
    loop_wakeup = wakeup;
    struct sigaction action = {.sa_handler = on_ending};
    for (size_t i = 0; i < TENON_COUNT(endings); i++) {
        sigaction(endings[i], &action, &actions_found[i]);
        /* As under nohup, where whoever started the server wants it to go on. */
        if (actions_found[i].sa_handler == SIG_IGN && endings[i] != SIGTERM)
            sigaction(endings[i], &actions_found[i], NULL);
    }
}

void tenon_signals_release(void) {
    for (size_t i = 0; i < TENON_COUNT(endings); i++)
        sigaction(endings[i], &actions_found[i], NULL);
    if (asked_to_end)
        signal(SIGALRM, SIG_DFL);
}

bool tenon_signals_ask_to_end(void) {
    return asked_to_end;
}

void tenon_signals_obey(void) {
    if (asked_to_end && signal(asked_to_end, SIG_DFL) != SIG_ERR)
        raise(asked_to_end);
}

/* abort(3) leaves errno as it was. With any other cause, the abort goes on. */
static void on_abort(int number) {
    (void)number;
    if (!tenon_is_shortage(errno))
        return;
    char line[512];
    snprintf(line, sizeof line, "%.200s: cannot start: %s\n", starting, strerror(errno));
    tenon_log_to_stderr(tenon_string_of(line));
    _Exit(EXIT_FAILURE);
}

void tenon_signals_explain_aborts(const char *program) {
    if (program)
        sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, &abort_found);
    else if (starting)
        sigaction(SIGABRT, &abort_found, NULL);
    starting = program;
}
