/* server.h - serving on stdin and stdout until the input ends or a signal comes. */
#ifndef TENON_STDIO_SERVER_H
#define TENON_STDIO_SERVER_H

#include "mcp/session.h"

/* Returns the exit status. If a handler is still running by then, it exits instead: that handler
 * would otherwise see its state freed. */
int tenon_serve(const tenon_service *service);

#endif
