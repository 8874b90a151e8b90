/* signals.c - a request to end is Ctrl-C, Ctrl-Break or the closing of the console. */
#include "os/signals.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LAST_RESORT_MILLISECONDS = 900 };

static SRWLOCK lock = SRWLOCK_INIT; /* over loop_wakeup */
static tenon_wakeup *loop_wakeup;
static atomic_bool asked_to_end;

/* Nobody is there to close a dialog about a crash or an empty drive. */
void tenon_signals_prepare(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
}

/* Has a thread of its own. With the console closing, the process would end as this returned. */
static BOOL WINAPI on_ending(DWORD event) {
    (void)event;
    asked_to_end = true;
    AcquireSRWLockExclusive(&lock);
    if (loop_wakeup)
        tenon_wakeup_send(loop_wakeup);
    ReleaseSRWLockExclusive(&lock);
    Sleep(LAST_RESORT_MILLISECONDS);
    TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    return true;
}

static void set_wakeup(tenon_wakeup *wakeup) {
    AcquireSRWLockExclusive(&lock);
    loop_wakeup = wakeup;
    ReleaseSRWLockExclusive(&lock);
}

void tenon_signals_catch(tenon_wakeup *wakeup) {
    set_wakeup(wakeup);
    SetConsoleCtrlHandler(on_ending, true);
}

/* Removing a handler waits for it, if it is running. */
void tenon_signals_release(void) {
    set_wakeup(NULL);
    if (!asked_to_end)
        SetConsoleCtrlHandler(on_ending, false);
}

bool tenon_signals_ask_to_end(void) {
    return asked_to_end;
}

void tenon_signals_obey(void) {
    if (asked_to_end)
        TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

/* Here libuv says why before it aborts. */
void tenon_signals_explain_aborts(const char *program) {
    (void)program;
}
