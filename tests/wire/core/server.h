/* server.h - the toolsets of the test server, which is built on the public API alone. */
#ifndef TENON_TESTS_SERVER_H
#define TENON_TESTS_SERVER_H

#include <stdatomic.h>
#include <tenon/tenon.h>

/* Every type of argument and every kind of result. */
tenon_toolset shapes_toolset(void);

/* Handlers that misbehave, in each mode. */
tenon_toolset faults_toolset(void);

/* State that shows the order in which calls took effect, and whether any overlapped. */
struct ledger {
    tenon_buffer entries;
    struct traffic {
        atomic_int readers, writers, most_readers;
    } * traffic;
};
tenon_toolset ledger_toolset(struct ledger *ledger);

#endif
