#include <setjmp.h>
#include <signal.h>
#include <tenon/tenon.h>

static jmp_buf aborted;

static void leave(int number) {
    (void)number;
    longjmp(aborted, 1);
}

bool tenon_catch_abort(void (*run)(void *context), void *context) {
    void (*before)(int) = signal(SIGABRT, leave);
    volatile bool finished = false;
    if (!setjmp(aborted)) {
        run(context);
        finished = true;
    }
    signal(SIGABRT, before);
    return finished;
}
