/* library.h - a shared library that is loaded by the first call that needs it.
 *
 * Linking a large library slows every start, whether or not its tools are called. Include its
 * header, list the symbols that you use, and call them through a table that has their types:
 *
 *     #define ZLIB(X) X(, compress) X(gz, open) X(gz, close)
 *     static struct { ZLIB(TENON_SYMBOL) } zlib;
 *
 *     if (TENON_LIBRARY_LOAD(&zlib, ZLIB, "libz.so.1", &error))
 *         file = zlib.open(path, "rb");
 *
 * Name the file as Linux does, libNAME.so.N, on every system. macOS looks for libNAME.N.dylib among
 * its own libraries, then Homebrew's and MacPorts'. Windows looks for libNAME-N.dll, libNAME.dll,
 * NAME.dll and the like beside the program, then on PATH. A path is taken as it is.
 *
 * In a file that is compiled with TENON_LIBRARY_IS_LINKED, the table is filled from the program's
 * own copy of the library, which must then be linked.
 */
#ifndef TENON_LIBRARY_H
#define TENON_LIBRARY_H

#include <tenon/text.h>

TENON_BEGIN_DECLS

/* The member `name`, which points to the library's function or object `prefix##name`. */
#define TENON_SYMBOL(prefix, name) __typeof__(prefix##name) *name;

/* Fills a static table, or says why it cannot. Any thread may ask, at every call: a full table is
 * left as it is, and a failure is tried again. The library is never unloaded. */
#ifndef TENON_LIBRARY_IS_LINKED
#define TENON_LIBRARY_LOAD(table, symbols, file, error)                                            \
    tenon_library_load(table, symbols(TENON__SYMBOL_NAME), file, error)
#else
#define TENON_LIBRARY_LOAD(table, symbols, file, error)                                            \
    ((void)(error), tenon__library_fill(table, &(__typeof__(*(table))){symbols(TENON__SYMBOL_AT)}, \
                                        sizeof *(table)))
#endif

/* Each name ends in NUL, and an empty one ends them all: pointers would cost the start. */
#define TENON__SYMBOL_NAME(prefix, name) #prefix #name "\0"
bool tenon_library_load(void *table, const char *names, const char *file, tenon_error *error);

#define TENON__SYMBOL_AT(prefix, name) &prefix##name,
bool tenon__library_fill(void *table, const void *symbols, size_t size);

TENON_END_DECLS

#endif
