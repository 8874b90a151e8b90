/* parent.h - the child's end of a TENON_REDIRECT_CHANNEL. Each int is 0 or an errno. */
#ifndef TENON_OS_PARENT_H
#define TENON_OS_PARENT_H

#include <tenon/tenon.h>

/* Comes first. It leaves stdin empty, and undoes what a server did to signals before it forked. */
int tenon_parent_connect(void);

/* Waits for some bytes, and appends them. Fails with EPIPE at the end. */
int tenon_parent_receive(tenon_buffer *bytes);

/* Works even after a failure to connect. */
int tenon_parent_send(tenon_string bytes);

/* Once all has been received: has this process and its group killed when the parent is gone. */
int tenon_parent_watch(void);

#endif
