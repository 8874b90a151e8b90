#include <setjmp.h>
#include <signal.h>
#include <tenon/tenon.h>

static sigjmp_buf aborted;

static void leave(int number) {
    (void)number;
    siglongjmp(aborted, 1);
}

bool tenon_catch_abort(void (*run)(void *context), void *context) {
    struct sigaction before;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = leave}, &before);
    volatile bool finished = false;
    if (!sigsetjmp(aborted, true)) {
        run(context);
        finished = true;
    }
    sigaction(SIGABRT, &before, NULL);
    return finished;
}
