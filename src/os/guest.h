/* guest.h - whether the process belongs to an application that embeds a server. */
#ifndef TENON_OS_GUEST_H
#define TENON_OS_GUEST_H

#include <stdatomic.h>

/* Once it is set, the process's signals and limits stay as they are, even where they are a bother.
 */
extern atomic_bool tenon_is_guest;

#endif
