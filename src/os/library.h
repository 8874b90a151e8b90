/* library.h - where each system keeps a shared library, and what it calls it. */
#ifndef TENON_OS_LIBRARY_H
#define TENON_OS_LIBRARY_H

#include <stdbool.h>
#include <uv.h>

/* uv_dlopen for a `file` that is named as <tenon/library.h> says. Even after a failure `library`
 * needs uv_dlclose, and until then uv_dlerror has the reason. */
bool tenon_library_open(const char *file, uv_lib_t *library);

#endif
