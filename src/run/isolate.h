/* isolate.h - a call in a process of its own.
 *
 * The child leads a process group, which is killed when the call ends for any reason. Its stdin is
 * a channel: one line of JSON comes in with the call, and lines go out with progress and the
 * result. A child that can give no result sends a line of plain text instead, which says why. When
 * the parent is gone, the child kills the group itself. Its stdout is a pipe, so that the parent
 * can tell what it printed.
 */
#ifndef TENON_RUN_ISOLATE_H
#define TENON_RUN_ISOLATE_H

#include "tool/call.h"
#include "tool/mount.h"

/* In the environment of a program that was started for one call: the name of the toolset. */
#define TENON_ISOLATED_VARIABLE "TENON_ISOLATED"

/* The line of a child that lacks the memory for any other. */
#define TENON_ISOLATED_NO_MEMORY "out of memory"

/* In the parent. Blocks until the child is gone. */
tenon_result tenon_isolate(tenon_call *call);

/* In the child: one that was started anew, with its toolset opened, and one that was forked. */
_Noreturn void tenon_isolated_serve(tenon_mount *mount, const tenon_error *why_not);
_Noreturn void tenon_isolated_continue(tenon_call *call);

#endif
