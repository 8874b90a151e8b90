/* tenon.h - the one header to include. Start reading at declare.h. */
#ifndef TENON_H
#define TENON_H

#include <jansson.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <tenon/posix.h>
#include <time.h>

/* What these headers declare is all that the shared library exports. */
#pragma GCC visibility push(default)
#include <tenon/abort.h>
#include <tenon/ascii.h>
#include <tenon/ask.h>
#include <tenon/bom.h>
#include <tenon/builder.h>
#include <tenon/call.h>
#include <tenon/child.h>
#include <tenon/declare.h>
#include <tenon/embed.h>
#include <tenon/export.h>
#include <tenon/file.h>
#include <tenon/folders.h>
#include <tenon/glob.h>
#include <tenon/json.h>
#include <tenon/library.h>
#include <tenon/local_time.h>
#include <tenon/middleware.h>
#include <tenon/process.h>
#include <tenon/program.h>
#include <tenon/registry.h>
#include <tenon/resource.h>
#include <tenon/result.h>
#include <tenon/setup.h>
#include <tenon/text.h>
#include <tenon/zone.h>
#pragma GCC visibility pop

#endif
