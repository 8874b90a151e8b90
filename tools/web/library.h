/* library.h - symbols of a shared library that is loaded only when a call needs it. */
#ifndef TENON_WEB_LIBRARY_H
#define TENON_WEB_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Sets the pointer at `place`, by its bytes, as ISO C has no cast to a function's pointer. On
 * failure dlerror says why. */
static inline bool web_bind(void *library, const char *name, void *place) {
    void *symbol = dlsym(library, name);
    memcpy(place, &symbol, sizeof symbol);
    return symbol != NULL;
}

#endif
