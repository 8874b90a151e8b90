/* log.h - writing lines to what may be full, or never read. Nothing here waits. */
#ifndef TENON_OS_LOG_H
#define TENON_OS_LOG_H

#include <tenon/tenon.h>

typedef struct tenon_log_target {
    tenon_file file;
    bool is_regular;
} tenon_log_target;

/* `path` is appended to, or is "-" for stderr. A new file is private. Returns 0 or an errno. */
int tenon_log_open(const char *path, tenon_log_target *target);

/* Takes a regular file away from other users. Fails if it belongs to one of them. */
bool tenon_log_make_private(tenon_log_target target);

/* Writes as many of `lines` as go at once, and returns how many bytes that was. A pipe gets only
 * whole lines, unless one is longer than it takes at once. */
size_t tenon_log_write(tenon_log_target target, tenon_string lines);
void tenon_log_to_stderr(tenon_string lines);

#endif
