/* serve.h - serving on stdin and stdout until the input ends or a signal comes. */
#ifndef TENON_STDIO_SERVE_H
#define TENON_STDIO_SERVE_H

#include "mcp/server.h"

typedef struct tenon_stdio_options {
    const char *trace;   /* the file to record in, or NULL */
    const char *watched; /* the path of the program, to reload from, or NULL */
} tenon_stdio_options;

/* Returns the exit status. If a handler is still running by then, it exits instead: that handler
 * would otherwise see its state freed. */
int tenon_serve(const tenon_service *service, const tenon_stdio_options *options);

#endif
