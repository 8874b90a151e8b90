#include "sqlite.h"

struct sqlite_api sqlite_api;

bool sqlite_load(tenon_error *error) {
    enum { OLDEST = 3033000 };
    if (!TENON_LIBRARY_LOAD(&sqlite_api, LIBSQLITE_SYMBOLS, "libsqlite3.so.0", error))
        return false;
    int version = sqlite_api.libversion_number();
    return version >= OLDEST || tenon_error_set(error, "the one found is release %d.%d",
                                                version / 1000000, version / 1000 % 1000);
}
