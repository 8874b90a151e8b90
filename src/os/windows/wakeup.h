/* wakeup.h - waiting for handles, in a way that a call's stop interrupts. */
#ifndef TENON_OS_WINDOWS_WAKEUP_H
#define TENON_OS_WINDOWS_WAKEUP_H

#include <tenon/tenon.h>
#include <windows.h>

enum { TENON_MOST_HANDLES = 8 };

/* Returns 0 once one of them is signalled. Fails with ETIMEDOUT at `deadline`, which is on
 * tenon_clock, and with ECANCELED if `call`, which may be NULL, should stop. */
int tenon_wait_for_handles(tenon_call *call, const HANDLE *handles, size_t count, double deadline);

#endif
