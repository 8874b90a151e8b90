/* math.c - the C runtime's own mathematics, in place of what mingw-w64 would link.
 *
 * That gets the cosine of a large number wrong, rounds 0.49999999999999994 up, and misreads some
 * decimals just below a power of two. The runtime's are looked up, since to import one would define
 * its name a second time.
 */
#include <windows.h>

typedef void (*any_function)(void);

static any_function look_up(const char *name) {
    return (any_function)GetProcAddress(GetModuleHandleW(L"ucrtbase.dll"), name);
}

#define FROM_RUNTIME(own, name, parameters, arguments)                                             \
    double own parameters;                                                                         \
    double own parameters {                                                                        \
        static _Atomic any_function found;                                                         \
        if (!found)                                                                                \
            found = look_up(name);                                                                 \
        return ((double(*) parameters)found)arguments;                                             \
    }
#define OF_ONE_NUMBER(name) FROM_RUNTIME(name, #name, (double x), (x))

OF_ONE_NUMBER(sin)
OF_ONE_NUMBER(cos)
OF_ONE_NUMBER(tan)
OF_ONE_NUMBER(asin)
OF_ONE_NUMBER(acos)
OF_ONE_NUMBER(atan)
OF_ONE_NUMBER(exp)
OF_ONE_NUMBER(log)
OF_ONE_NUMBER(log2)
OF_ONE_NUMBER(log10)
OF_ONE_NUMBER(round)
FROM_RUNTIME(pow, "pow", (double x, double y), (x, y))
FROM_RUNTIME(__mingw_strtod, "strtod", (const char *text, char **end), (text, end))
