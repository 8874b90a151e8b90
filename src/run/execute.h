/* execute.h - running a decoded call to its end, on this thread, as its tool's mode asks. */
#ifndef TENON_RUN_EXECUTE_H
#define TENON_RUN_EXECUTE_H

#include "tool/call.h"

/* A call that is already stopped or late does not begin. One that ends late is a timeout, since a
 * handler that saw its deadline pass may have cut its work short. See tenon_call_run for
 * one that is finished later. */
tenon_result tenon_execute(tenon_call *call);

#endif
