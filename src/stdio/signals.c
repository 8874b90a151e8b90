#include "stdio/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <tenon/tenon.h>

/* The loop may be stuck in an inline handler, a write or a read, so an alarm stands behind it. */
enum { LAST_RESORT_MICROSECONDS = 900000 };

static const int endings[] = {SIGTERM, SIGINT, SIGHUP};
static struct sigaction actions_found[TENON_COUNT(endings)];
static const struct bell *loop_bell;
static const tenon_stream *protocol_output;
static atomic_int asked_to_end;

static void on_alarm(int number) {
    (void)number;
    tenon_stream_restore(protocol_output); // NOLINT(bugprone-signal-handler): it is one fcntl
    _exit(1);
}

static void on_ending(int number) {
    int interrupted_errno = errno;
    if (!atomic_exchange(&asked_to_end, number)) {
        signal(SIGALRM, on_alarm);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = LAST_RESORT_MICROSECONDS},
                  NULL);
        bell_ring(loop_bell);
    }
    errno = interrupted_errno;
}

void tenon_signals_catch(const struct bell *bell, const tenon_stream *output) {
    loop_bell = bell;
    protocol_output = output;
    /* With no SA_RESTART, since an idle server waits in a read. */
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

int tenon_signals_ask_to_end(void) {
    return asked_to_end;
}
