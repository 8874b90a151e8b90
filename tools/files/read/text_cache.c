/* text_cache.c - an entry is named by its document's identity, and holds the text and a stamp.
 *
 * The stamp comes last, so an entry that is half written has none, and needs no lock or sync.
 */
#include "text_cache.h"

#include "target.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Raise the number when a document's text would come out differently. */
enum { VERSION = 1 };
enum { MAX_CACHE = 1 << 30, MAX_AGE = 30 * 24 * 3600, HASHED_END = 1024, HOPELESS_SECONDS = 40 };
enum { ENTRY_NAME_SIZE = 40 };

/* With no padding, so that it compares as bytes. */
struct stamp {
    int64_t version, size, seconds, nanoseconds;
    uint64_t hash; /* of the file's end, which holds a zip's checksums or a PDF's identifier */
    uint64_t text_size;
    uint64_t outcome;
};

enum outcome { HAS_TEXT, IS_SCAN, HAS_FAILED }; /* the last with its cause in place of a text */

struct entry {
    char path[TENON_PATH_MAX];
    size_t folder_size;
    struct stamp stamp;
};

struct document_request files_document_request(tenon_file file, tenon_string head) {
    return (struct document_request){
        .file = file, .head = head, .scan_advice = "read_media_file shows it, given its page."};
}

static size_t folder_of(const char *journal_path, char path[TENON_PATH_MAX]) {
    int size = journal_path ? snprintf(path, TENON_PATH_MAX, "%s/documents", journal_path) : 0;
    return size < TENON_PATH_MAX - ENTRY_NAME_SIZE ? (size_t)size : 0;
}

static uint64_t hash_of(const char *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    while (size--)
        hash = (hash ^ (uint8_t)*bytes++) * 0x100000001b3;
    return hash;
}

static bool identify(const struct text_cache *cache, const struct document_request *request,
                     struct entry *entry) {
    tenon_file_info info;
    entry->folder_size = folder_of(cache->journal_path, entry->path);
    if (!entry->folder_size || tenon_file_describe(request->file, &info))
        return false;
    snprintf(entry->path + entry->folder_size, ENTRY_NAME_SIZE, "/%" PRIx64 "-%" PRIx64,
             info.id.device, info.id.inode);

    SCOPED(tenon_buffer_free) tenon_buffer end = {0};
    int64_t start = info.size > HASHED_END ? info.size - HASHED_END : 0;
    bool is_held = info.size == (int64_t)request->head.size;
    if (!is_held && tenon_file_read(request->file, start, HASHED_END, &end))
        return false;
    entry->stamp = (struct stamp){
        .version = VERSION,
        .size = info.size,
        .seconds = info.modified.tv_sec,
        .nanoseconds = info.modified.tv_nsec,
        .hash = is_held ? hash_of(request->head.data + start, (size_t)(info.size - start))
                        : hash_of(end.data, end.size)};
    return true;
}

static bool load(struct entry *entry, struct document_text *text) {
    tenon_buffer *bytes = &text->bytes;
    struct stamp found = {0};
    if (!tenon_path_read(entry->path, DOCUMENT_MAX_TEXT + sizeof found, bytes) &&
        bytes->size >= sizeof found) {
        bytes->size -= sizeof found;
        memcpy(&found, bytes->data + bytes->size, sizeof found);
    }
    entry->stamp.text_size = bytes->size;
    entry->stamp.outcome = found.outcome;
    text->is_whole = !memcmp(&found, &entry->stamp, sizeof found);
    text->is_scan = text->is_whole && found.outcome == IS_SCAN;
    if (!text->is_whole)
        tenon_buffer_free(bytes);
    return text->is_whole;
}

static void store(struct text_cache *cache, struct entry *entry, enum outcome outcome,
                  tenon_string text) {
    if (atomic_fetch_add(&cache->added, text.size + sizeof entry->stamp) > MAX_CACHE)
        return;
    entry->stamp.text_size = text.size;
    entry->stamp.outcome = outcome;
    entry->path[entry->folder_size] = '\0';
    const char *name = entry->path + entry->folder_size + 1;
    SCOPED(tenon_file_close) tenon_file folder = TENON_NO_FILE;
    SCOPED(tenon_file_close) tenon_file file = TENON_NO_FILE;
    if (tenon_path_make_folders(entry->path) ||
        tenon_path_open(entry->path, TENON_OPEN_FOLDER, &folder))
        return;
    tenon_entry_remove(folder, name);
    if (tenon_entry_open(folder, name, TENON_OPEN_WRITE | TENON_OPEN_NEW | TENON_OPEN_PRIVATE,
                         &file))
        return;
    if (!tenon_file_write(file, 0, text))
        tenon_file_write(file, (int64_t)text.size,
                         (tenon_string){(const char *)&entry->stamp, sizeof entry->stamp});
}

int files_recall_document(const tenon_call *call, const struct text_cache *cache,
                          const struct document_request *request, struct document_text *text,
                          tenon_error *error) {
    struct entry entry;
    if (identify(cache, request, &entry) && load(&entry, text) && entry.stamp.outcome != HAS_FAILED)
        return 0;
    text->bytes.size = 0;
    return document_read(call, request, text, error);
}

int files_learn_document(const tenon_call *call, struct text_cache *cache,
                         const struct document_request *request, struct document_text *text,
                         tenon_error *error) {
    struct entry entry;
    bool is_known = identify(cache, request, &entry);
    if (is_known && load(&entry, text)) {
        if (entry.stamp.outcome != HAS_FAILED)
            return 0;
        tenon_error_set(error, "%s", tenon_buffer_string(&text->bytes).data);
        return EINVAL;
    }
    if (request->seconds <= 0) {
        tenon_error_set(error, "time ran out");
        return ETIMEDOUT;
    }
    int fault = document_read(call, request, text, error);

    /* Or such a file would use up the time of every search. Other failures are quick to meet again,
     * and may not be the file's fault. */
    if (fault == EFBIG || (fault == ETIMEDOUT && request->seconds >= HOPELESS_SECONDS)) {
        if (is_known)
            store(cache, &entry, HAS_FAILED, tenon_string_of(error->message));
        return EINVAL;
    }
    if (is_known && !fault)
        store(cache, &entry, text->is_scan ? IS_SCAN : HAS_TEXT, tenon_buffer_string(&text->bytes));
    return fault;
}

struct kept {
    time_t written;
    int64_t size;
    char name[ENTRY_NAME_SIZE];
};

struct listing {
    tenon_file folder;
    tenon_buffer kept;
};

static int list_entry(void *context, const tenon_folder_entry *entry) {
    struct listing *listing = context;
    tenon_file_info info;
    if (entry->name.size >= ENTRY_NAME_SIZE ||
        tenon_entry_describe(listing->folder, entry->name.data, &info))
        return 0;
    struct kept kept = {info.modified.tv_sec,
                        info.size > info.size_on_disk ? info.size : info.size_on_disk, ""};
    memcpy(kept.name, entry->name.data, entry->name.size);
    tenon_buffer_append(&listing->kept, &kept, sizeof kept);
    return 0;
}

static int newest_first(const void *one, const void *other) {
    const struct kept *a = one, *b = other;
    return (a->written < b->written) - (a->written > b->written);
}

static void trim_to(const char *journal_path, int64_t room) {
    char path[TENON_PATH_MAX];
    struct listing listing = {.folder = TENON_NO_FILE};
    if (!folder_of(journal_path, path) || tenon_path_open(path, TENON_OPEN_FOLDER, &listing.folder))
        return;
    tenon_folder_each(listing.folder, list_entry, &listing);
    struct kept *kept = (struct kept *)(void *)listing.kept.data;
    size_t count = listing.kept.size / sizeof *kept;
    if (count)
        qsort(kept, count, sizeof *kept, newest_first);
    time_t oldest = time(NULL) - MAX_AGE;
    for (size_t i = 0; i < count; i++)
        if ((room -= kept[i].size) <= 0 || kept[i].written < oldest)
            tenon_entry_remove(listing.folder, kept[i].name);
    tenon_buffer_free(&listing.kept);
    tenon_file_close(&listing.folder);
}

void files_trim_text_cache(struct text_cache *cache) {
    if (cache->added)
        trim_to(cache->journal_path, MAX_CACHE);
}

void files_empty_text_cache(const char *journal_path) {
    trim_to(journal_path, 0);
}
