/* call_log.h - the middleware that writes one JSON line for each call.
 *
 * Arguments and results stay out, since they hold users' data.
 */
#ifndef TENON_RUN_CALL_LOG_H
#define TENON_RUN_CALL_LOG_H

#include "base/log_file.h"

tenon_middleware tenon_call_log_middleware(tenon_log_file *log);

#endif
