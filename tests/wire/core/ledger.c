#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "server.h"

TENON_STRUCT(visit,
    defaulted(entry, string, "", "What a writer adds"),
    defaulted(seconds, number, 0, "How long to stay"),
    optional(until, cstring, "Stay until this file exists, even when asked to stop"));

/* An overlap ends the server, so no test can miss one. */
static void require(bool promise) {
    if (promise)
        return;
    fputs("calls overlapped\n", stderr);
    abort();
}

static bool stay(tenon_call *call, const struct visit *visit) {
    tenon_progress(call, 1, 0, NULL);
    while (visit->has_until && tenon_path_describe(visit->until, &(tenon_file_info){0}))
        uv_sleep(2);
    return visit->has_until || tenon_sleep(call, visit->seconds);
}

static tenon_result append(tenon_call *call, struct ledger *ledger, const struct visit *visit) {
    require(++ledger->traffic->writers == 1 && ledger->traffic->readers == 0);
    bool stayed = stay(call, visit);
    if (stayed)
        tenon_buffer_append(&ledger->entries, visit->entry.data, visit->entry.size);
    ledger->traffic->writers--;
    return stayed ? tenon_text(call, "added") : tenon_stopped(call);
}
TENON_TOOL(append, (writes, uses(ledger), takes(visit)), "Adds an entry.");

static tenon_result look(tenon_call *call, const struct ledger *ledger, const struct visit *visit) {
    struct traffic *traffic = ledger->traffic;
    int readers = ++traffic->readers, most = traffic->most_readers;
    while (readers > most && !atomic_compare_exchange_weak(&traffic->most_readers, &most, readers))
        continue;
    require(traffic->writers == 0);
    stay(call, visit);
    tenon_string entries = {ledger->entries.data, ledger->entries.size};
    tenon_result result = tenon_text_of(call, tenon_copy(call, entries));
    traffic->readers--;
    return result;
}
TENON_TOOL(look, (reads, uses(ledger), takes(visit)), "Gives the entries.");

static tenon_result glance(tenon_call *call, const struct ledger *ledger) {
    return look(call, ledger, &(struct visit){0});
}
TENON_TOOL(glance, (reads, uses(ledger)), "Gives the entries, on the loop.", .run = TENON_INLINE);

static tenon_result most_readers(tenon_call *call, const struct ledger *ledger) {
    return tenon_text(call, "%d", ledger->traffic->most_readers);
}
TENON_TOOL(most_readers, (reads, uses(ledger)), "Says how many readers have run at once.",
    .run = TENON_INLINE);

TENON_TOOLSET(ledger, (uses(ledger)), "Order",
    tool(append), tool(look), tool(glance), tool(most_readers));
