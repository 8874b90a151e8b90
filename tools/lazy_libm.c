/* lazy_libm.c - libm's functions, loaded when the first of them is called.
 *
 * Loading libm adds a tenth to the start of a program that may never use it, and glibc's archive
 * cannot be linked beside a shared libc. These stand in for what the calculator imports, so the
 * linker drops libm. A function that is missing here only brings it back.
 */
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef void (*any_function)(void);

/* Threads that race here store the same address. NULL if libm cannot be loaded just now, and
 * then the function gives NAN, with the cause in errno. */
static any_function find(_Atomic any_function *known, const char *name) {
    union {
        any_function function;
        void *address;
    } symbol = {*known};
    if (!symbol.function) {
        void *libm = dlopen("libm.so.6", RTLD_LAZY | RTLD_LOCAL);
        symbol.address = libm ? dlsym(libm, name) : NULL;
        *known = symbol.function;
        /* libm comes with libc, so only a shortage keeps it away. dlopen sets no errno. */
        const char *why = libm ? NULL : dlerror();
        if (!libm)
            errno = why && strstr(why, strerror(EMFILE)) ? EMFILE : ENOMEM;
    }
    return symbol.function;
}

#define FORWARD(name, parameters, arguments)                                                       \
    __attribute__((visibility("hidden"))) double name parameters {                                 \
        static _Atomic any_function known;                                                         \
        any_function function = find(&known, #name);                                               \
        return function ? ((double(*) parameters)function)arguments : NAN;                         \
    }
#define UNARY(name) FORWARD(name, (double x), (x))
#define BINARY(name) FORWARD(name, (double x, double y), (x, y))

// clang-format off
UNARY(acos) UNARY(asin) UNARY(atan) UNARY(ceil) UNARY(cos) UNARY(exp) UNARY(fabs) UNARY(floor)
UNARY(log) UNARY(log10) UNARY(log2) UNARY(round) UNARY(sin) UNARY(sqrt) UNARY(tan)
BINARY(fmod) BINARY(pow)
