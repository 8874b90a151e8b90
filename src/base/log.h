/* log.h - diagnostics that never stall a server. */
#ifndef TENON_LOG_H
#define TENON_LOG_H

#include <tenon/tenon.h>

/* "PREFIX: MESSAGE" on stderr, or nothing if that would have to wait. */
void tenon_log(const char *prefix, const char *format, ...) TENON_PRINTF(2, 3);

#endif
