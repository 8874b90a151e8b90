/* expiry.c - removing changes from the journal: the old, those past its size, or all.
 *
 * All that belongs to a change is named after its id, so nothing here reads a record.
 */
#include "journal.h"

#include "target.h"

#include <errno.h>
#include <stdlib.h>

enum { HOUR = 60 * 60, SAFE_SECONDS = 24 * HOUR, KEPT_SECONDS = 30 * 24 * HOUR };

/* A call waits for an expiry, so after this long the rest is left to the next change. */
#define REMOVING_SECONDS 0.25

struct item {
    int64_t id; /* 0 for a temporary entry */
    bool is_record;
    size_t name;   /* its offset among the names */
    int64_t bytes; /* once it has been measured */
};

/* The journal's entries, oldest first. */
struct inventory {
    tenon_file folder;
    tenon_buffer memory, names;
    struct item *items;
    size_t count;
};

static void free_inventory(struct inventory *inventory) {
    tenon_buffer_free(&inventory->memory);
    tenon_buffer_free(&inventory->names);
}

static int add_item(void *context, const tenon_folder_entry *entry) {
    struct inventory *inventory = context;
    char *rest;
    int64_t id = strtoll(entry->name.data, &rest, 10);
    if (id > 0 ? *rest != '.' : strncmp(entry->name.data, ".tenon-", strlen(".tenon-")) != 0)
        return 0;
    struct item item = {id, !strcmp(rest, ".json"), .name = inventory->names.size};
    tenon_buffer_append(&inventory->memory, &item, sizeof item);
    tenon_buffer_append(&inventory->names, entry->name.data, entry->name.size + 1);
    return inventory->memory.failed || inventory->names.failed ? ENOMEM : 0;
}

/* A record goes before what it kept, so that no change is listed that cannot be undone. */
static int oldest_first(const void *one, const void *other) {
    const struct item *a = one, *b = other;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : b->is_record - a->is_record;
}

static int take_inventory(struct inventory *inventory) {
    int error = tenon_folder_each(inventory->folder, add_item, inventory);
    inventory->items = (struct item *)inventory->memory.data;
    inventory->count = error ? 0 : inventory->memory.size / sizeof(struct item);
    if (inventory->count)
        qsort(inventory->items, inventory->count, sizeof(struct item), oldest_first);
    return error;
}

static struct location entry_at(const struct inventory *inventory, size_t index) {
    return (struct location){inventory->folder,
                             inventory->names.data + inventory->items[index].name};
}

/* The bytes of the items from `first` on. What cannot be looked into counts as nothing. */
static int64_t measure(const tenon_call *call, struct inventory *inventory, size_t first) {
    int64_t total = 0;
    for (size_t i = first; i < inventory->count; i++) {
        struct tree_size size;
        files_measure_tree(call, entry_at(inventory, i), &size);
        total += inventory->items[i].bytes = size.bytes;
    }
    return total;
}

/* Where the items of the next change begin. */
static size_t next_change(const struct inventory *inventory, size_t first) {
    size_t next = first;
    while (next < inventory->count && inventory->items[next].id == inventory->items[first].id)
        next++;
    return next;
}

/* Of the change whose items begin at `first`. What has no record was left by a crash. */
static int64_t age_of(const struct inventory *inventory, size_t first, int64_t now) {
    if (!inventory->items[first].is_record)
        return INT64_MAX;
    struct location record = entry_at(inventory, first);
    tenon_file_info info;
    return tenon_entry_describe(record.folder, record.name, &info) ? 0 : now - info.modified.tv_sec;
}

/* Goes on from the item `first` over changes that are older than `least`, and returns where those
 * end. It stops once they have `excess` bytes. A change from the future was made under
 * a wrong clock, and goes when a later one does. */
static size_t pass_older(const struct inventory *inventory, size_t first, int64_t now,
                         int64_t least, int64_t excess) {
    size_t end = first;
    for (size_t at = first; at < inventory->count && excess > 0;) {
        int64_t age = age_of(inventory, at, now);
        if (age <= least && age >= -SAFE_SECONDS)
            break;
        bool is_leftover = age == INT64_MAX && end < at; /* which says nothing of those before it */
        for (size_t next = next_change(inventory, at); at < next; at++)
            excess -= inventory->items[at].bytes;
        if (age > least && !is_leftover)
            end = at;
    }
    return end;
}

/* How many of the items are to go. */
static size_t count_expired(const tenon_call *call, struct inventory *inventory, int64_t now) {
    size_t old = pass_older(inventory, 0, now, KEPT_SECONDS, INT64_MAX);
    if (old == inventory->count || llabs(age_of(inventory, old, now)) <= SAFE_SECONDS)
        return old;
    int64_t excess = measure(call, inventory, old) - FILES_JOURNAL_BYTES;
    return pass_older(inventory, old, now, SAFE_SECONDS, excess);
}

void files_expire_changes(struct journal *journal, const tenon_call *call) {
    int64_t now = time(NULL);
    if (!files_is_open(journal) || llabs(now - journal->last_expiry) < HOUR)
        return;
    journal->last_expiry = now;
    SCOPED(free_inventory) struct inventory inventory = {.folder = journal->folder};
    files_save_journal_state(journal); /* or the next change looks again */
    size_t expired = take_inventory(&inventory) ? 0 : count_expired(call, &inventory, now), at = 0;

    double until = tenon_clock() + REMOVING_SECONDS;
    while (at < expired && files_remove_tree_until(entry_at(&inventory, at), until) != ETIMEDOUT)
        at++; /* what cannot be removed is tried again in an hour */
    if (at < expired) {
        journal->last_expiry = 0;
        files_save_journal_state(journal);
    }
}

int files_empty_journal(struct journal *journal, int64_t *changes, int64_t *bytes) {
    SCOPED(free_inventory) struct inventory inventory = {.folder = journal->folder};
    int error = take_inventory(&inventory);
    *bytes = measure(NULL, &inventory, 0);
    for (size_t i = 0; i < inventory.count; i++) {
        *changes += inventory.items[i].is_record;
        int failure = files_remove_tree(NULL, entry_at(&inventory, i), true);
        error = error ? error : failure;
    }
    return error;
}
