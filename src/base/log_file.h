/* log_file.h - timed lines that gather during a turn of the loop, and go out at its end.
 *
 * Lines that cannot be written at once are dropped, so that a full disk or an unread pipe never
 * stalls serving.
 */
#ifndef TENON_LOG_FILE_H
#define TENON_LOG_FILE_H

#include "os/log.h"

typedef struct tenon_log_file {
    tenon_log_target target;
    bool ends_mid_line;
    tenon_buffer lines;
    time_t second; /* which `stamp` spells out */
    char stamp[32];
} tenon_log_file;

/* `path` is appended to, or is "-" for stderr. A new file is its owner's alone. */
bool tenon_log_file_open(tenon_log_file *log, const char *path, tenon_error *error);

/* Starts a line with `opening` and the time, as 2027-01-31T12:00:00.000Z. Append the rest, and a
 * line feed, to what this returns. */
tenon_buffer *tenon_log_file_begin(tenon_log_file *log, const char *opening);

void tenon_log_file_flush(tenon_log_file *log);
void tenon_log_file_close(tenon_log_file *log);

#endif
