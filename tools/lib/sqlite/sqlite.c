#include "sqlite.h"

struct libsqlite libsqlite;

bool libsqlite_load(tenon_error *error) {
    enum { OLDEST = 3033000 };
    if (!TENON_LIBRARY_LOAD(&libsqlite, LIBSQLITE_SYMBOLS, "libsqlite3.so.0", error))
        return false;
    int version = libsqlite.libversion_number();
    return version >= OLDEST || tenon_error_set(error, "the one found is release %d.%d",
                                                version / 1000000, version / 1000 % 1000);
}
