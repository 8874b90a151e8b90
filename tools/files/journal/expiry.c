/* expiry.c - removing changes from the journal: the old, those past its size, or all.
 *
 * All that belongs to a change is named after its id, so nothing here reads a record.
 */
#include "journal.h"

#include "target.h"

#include <errno.h>
#include <stdlib.h>

enum { HOUR = 60 * 60, SAFE_SECONDS = 24 * HOUR, KEPT_SECONDS = 30 * 24 * HOUR };

struct item {
    int64_t id;
    bool is_record;
    size_t name; /* its offset among the names */
};

struct inventory {
    tenon_buffer items, names;
};

static void free_inventory(struct inventory *inventory) {
    tenon_buffer_free(&inventory->items);
    tenon_buffer_free(&inventory->names);
}

static int add_item(void *context, const tenon_folder_entry *entry) {
    struct inventory *inventory = context;
    char *rest;
    int64_t id = strtoll(entry->name.data, &rest, 10);
    if (id <= 0 || *rest != '.')
        return 0;
    struct item item = {id, !strcmp(rest, ".json"), inventory->names.size};
    tenon_buffer_append(&inventory->items, &item, sizeof item);
    tenon_buffer_append(&inventory->names, entry->name.data, entry->name.size + 1);
    return inventory->items.failed || inventory->names.failed ? ENOMEM : 0;
}

/* A record goes before what it kept, so that no change is listed that cannot be undone. */
static int oldest_first(const void *one, const void *other) {
    const struct item *a = one, *b = other;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : b->is_record - a->is_record;
}

static int take_inventory(const struct journal *journal, struct inventory *inventory,
                          const struct item **items, size_t *count) {
    int error = tenon_folder_each(journal->folder, add_item, inventory);
    *items = (struct item *)inventory->items.data;
    *count = error ? 0 : inventory->items.size / sizeof **items;
    if (*count)
        qsort(inventory->items.data, *count, sizeof **items, oldest_first);
    return error;
}

static int64_t bytes_of(const tenon_call *call, struct location entry) {
    struct tree_size size;
    files_measure_tree(call, entry, &size); /* what cannot be looked into counts as nothing */
    return size.bytes;
}

void files_expire_changes(struct journal *journal, const tenon_call *call) {
    int64_t now = time(NULL);
    if (!files_is_open(journal) || llabs(now - journal->last_expiry) < HOUR)
        return;
    journal->last_expiry = now;
    SCOPED(free_inventory) struct inventory inventory = {0};
    const struct item *items;
    size_t count;
    if (files_save_journal_state(journal) || take_inventory(journal, &inventory, &items, &count))
        return;

    int64_t total = -1; /* measured only if it matters */
    for (size_t i = 0; i < count && !tenon_should_stop(call); i++) {
        struct location entry = {journal->folder, inventory.names.data + items[i].name};
        if (!i || items[i].id != items[i - 1].id) {
            /* What has no record is left from a removal that was cut short. */
            tenon_file_info info;
            if (tenon_entry_describe(entry.folder, entry.name, &info))
                return;
            int64_t age = items[i].is_record ? now - info.modified.tv_sec : KEPT_SECONDS + 1;
            if (age <= SAFE_SECONDS)
                return;
            for (size_t k = i; age <= KEPT_SECONDS && k < count && (total < 0 || k > i); k++)
                total = (k == i ? 0 : total) +
                        bytes_of(call, (struct location){entry.folder,
                                                         inventory.names.data + items[k].name});
            if (age <= KEPT_SECONDS && total <= FILES_JOURNAL_BYTES)
                return;
        }
        total -= total < 0 ? 0 : bytes_of(call, entry);
        files_remove_tree(call, entry, true); /* or the next expiry does */
    }
}

int files_empty_journal(struct journal *journal, int64_t *changes, int64_t *bytes) {
    SCOPED(free_inventory) struct inventory inventory = {0};
    const struct item *items;
    size_t count;
    int error = take_inventory(journal, &inventory, &items, &count);
    for (size_t i = 0; i < count; i++) {
        struct location entry = {journal->folder, inventory.names.data + items[i].name};
        *changes += items[i].is_record;
        *bytes += bytes_of(NULL, entry);
        int failure = files_remove_tree(NULL, entry, true);
        error = error ? error : failure;
    }
    tenon_draft_sweep(journal->folder);
    return error;
}
