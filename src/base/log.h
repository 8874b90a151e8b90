/* log.h - lines for a descriptor that may be full, or never read. */
#ifndef TENON_LOG_H
#define TENON_LOG_H

#include <tenon/tenon.h>

/* Writes as many of `lines` as go without waiting, and returns how many bytes that was. A pipe
 * gets only whole lines, unless one is longer than it takes at once. */
size_t tenon_log_write(int fd, tenon_string lines);

/* "PREFIX: MESSAGE" on stderr, or nothing if that would have to wait. */
void tenon_log(const char *prefix, const char *format, ...) TENON_PRINTF(2, 3);

#endif
