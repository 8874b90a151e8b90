/* trace.h - a record of the bytes that were read and written, as they were. */
#ifndef TENON_STDIO_TRACE_H
#define TENON_STDIO_TRACE_H

#include "base/log_file.h"

/* Opens the file, and makes it private even if it was not. Stderr stays as it is. */
bool tenon_trace_open(tenon_log_file *trace, const char *path, tenon_error *error);

/* These do nothing where `trace` is NULL. `direction` is "in" or "out". */
void tenon_trace_bytes(tenon_log_file *trace, const char *direction, tenon_string bytes);
void tenon_trace_event(tenon_log_file *trace, const char *event);

#endif
