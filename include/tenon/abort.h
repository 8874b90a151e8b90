/* abort.h - a way back from a library whose assertions fail on some input. */
#ifndef TENON_ABORT_H
#define TENON_ABORT_H

#include <stdbool.h>
#include <tenon/linkage.h>

TENON_BEGIN_DECLS

/* Calls `run(context)`, and returns false if that called abort(). What it had allocated is lost.
 * Only for a process with one thread, such as that of a TENON_ISOLATED call. */
bool tenon_catch_abort(void (*run)(void *context), void *context);

TENON_END_DECLS

#endif
