#include "sqlite.h"

struct store_sqlite store_sqlite;

bool store_sqlite_load(tenon_error *error) {
    enum { OLDEST = 3033000 };
    if (!TENON_LIBRARY_LOAD(&store_sqlite, STORE_SQLITE_SYMBOLS, STORE_LIBSQLITE, error))
        return false;
    int version = store_sqlite.libversion_number();
    return version >= OLDEST || tenon_error_set(error, STORE_LIBSQLITE " is release %d.%d",
                                                version / 1000000, version / 1000 % 1000);
}
