/* call_log.h - the middleware that writes one JSON line for each call.
 *
 * Arguments and results stay out, since they hold users' data. Lines that cannot be written at once
 * are dropped, so that a full disk or an unread pipe never stalls serving.
 */
#ifndef TENON_RUN_CALL_LOG_H
#define TENON_RUN_CALL_LOG_H

#include <tenon/tenon.h>
#include <time.h>

typedef struct tenon_call_log {
    int fd;
    bool is_file, ends_mid_line;
    tenon_buffer lines; /* of this turn of the loop */
    time_t second;      /* which `stamp` spells out */
    char stamp[32];
} tenon_call_log;

/* `path` is appended to, or is "-" for stderr. */
bool tenon_call_log_open(tenon_call_log *log, const char *path, tenon_error *error);
tenon_middleware tenon_call_log_middleware(tenon_call_log *log);
void tenon_call_log_close(tenon_call_log *log);

#endif
