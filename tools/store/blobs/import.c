/* import.c - adding the blobs of a folder, where each is the file AB/CD/REST of its hash.
 *
 * Files are read and hashed between transactions, so that servers get their turn to write. They
 * are taken in order, which makes each batch touch few pages of the index.
 */
#include "database/tables.h"
#include "show.h"

#include <errno.h>
#include <stdlib.h>

TENON_STRUCT(import_args,
    required(folder, cstring, "A folder of blobs, such as FunctionalScript's ~/.cas",
        .placeholder = "DIR"));

enum { FOLDER_LETTERS = 2, FOLDER_LEVELS = 2, BATCH_BLOBS = 4096, BATCH_BYTES = 8 << 20 };

struct entry {
    store_hash hash;
    size_t size;
};

struct import {
    const store_job *job;
    store_tally *tally;
    const char *folder;
    store_spelling spelled;         /* the names on the way down, run together */
    tenon_buffer entries, contents; /* the batch */
};

/* The path of what the first `letters` spell, until the next problem. */
static const char *path_of(const struct import *import, size_t letters) {
    tenon_buffer *path = import->job->memory;
    path->size = 0;
    tenon_buffer_puts(path, import->folder);
    for (size_t i = 0; i < letters; i++) {
        if (i % FOLDER_LETTERS == 0 && i <= FOLDER_LETTERS * FOLDER_LEVELS)
            tenon_buffer_putc(path, '/');
        tenon_buffer_putc(path, import->spelled.text[i]);
    }
    return tenon_buffer_string(path).data;
}

static store_error report(const struct import *import, size_t letters, store_error problem) {
    if (problem.cause == ENOMEM)
        return STORE_ERROR(STORE_NO_MEMORY);
    problem.path = path_of(import, letters);
    store_report(import->job->call, import->tally, problem);
    return STORE_FINE;
}

static store_error insert_batch(struct import *import) {
    const char *bytes = tenon_buffer_string(&import->contents).data;
    const struct entry *entries = (const struct entry *)import->entries.data;
    STORE_TRY(store_appended(&import->contents));
    for (size_t i = 0; i < import->entries.size / sizeof *entries; bytes += entries[i++].size) {
        bool added;
        STORE_TRY(store_insert(&import->job->store->sql, &entries[i].hash,
                               (tenon_string){bytes, entries[i].size}, &added));
        ++*(added ? &import->tally->done : &import->tally->present);
    }
    import->entries.size = import->contents.size = 0;
    return STORE_FINE;
}

static store_error flush(struct import *import) {
    STORE_TRY(store_begin(import->job, import->entries.size ? STORE_WRITE : STORE_READ));
    return store_end(import->job, insert_batch(import));
}

static int read_entry(tenon_file folder, const char *name, tenon_buffer *out) {
    tenon_file file;
    int error = tenon_entry_open(folder, name, TENON_OPEN_READ, &file);
    if (!error)
        error = tenon_file_read_all(file, STORE_MAX_BLOB, out);
    tenon_file_close(&file);
    return error;
}

static store_error import_file(struct import *import, tenon_file folder, const char *name) {
    struct entry entry;
    if (!store_hash_parse(tenon_string_of(import->spelled.text), &entry.hash))
        return STORE_FINE;

    tenon_buffer *contents = &import->contents;
    size_t start = contents->size;
    store_error problem = {.hash = entry.hash, .cause = read_entry(folder, name, contents)};
    if (!problem.cause) {
        entry.size = contents->size - start;
        store_hash found = store_hash_of((tenon_string){contents->data + start, entry.size});
        problem.fault = store_hash_compare(&found, &entry.hash) ? STORE_FILE_MISNAMED : STORE_OK;
    } else {
        problem.fault = problem.cause == EFBIG ? STORE_FILE_TOO_LARGE : STORE_FILE_UNREADABLE;
    }
    if (problem.fault) {
        contents->size = start;
        return report(import, STORE_HASH_LETTERS, problem);
    }

    tenon_buffer_append(&import->entries, &entry, sizeof entry);
    STORE_TRY(store_appended(&import->entries));
    bool full = import->entries.size >= BATCH_BLOBS * sizeof entry || contents->size >= BATCH_BYTES;
    return full ? flush(import) : STORE_FINE;
}

/* The names of one type and size, as spellings. An entry of unknown type is tried. */
struct listing {
    enum tenon_file_type type;
    size_t size;
    tenon_buffer names;
};

static int list_name(void *context, const tenon_folder_entry *entry) {
    struct listing *listing = context;
    bool has_type = entry->type == listing->type || entry->type == TENON_FILE_MISSING;
    if (has_type && entry->name.size == listing->size && store_is_word(entry->name)) {
        store_spelling name = {0};
        memcpy(name.text, entry->name.data, entry->name.size);
        tenon_buffer_append(&listing->names, &name, sizeof name);
    }
    return listing->names.failed ? ENOMEM : 0;
}

static int compare_names(const void *one, const void *other) {
    return strcmp(one, other);
}

/* At level 0, `name` is the path that the person gave. */
static store_error import_folder(struct import *import, tenon_file above, const char *name,
                                 size_t level) {
    size_t at = level * FOLDER_LETTERS;
    bool files = level == FOLDER_LEVELS;
    struct listing listing = {files ? TENON_FILE_REGULAR : TENON_FILE_FOLDER,
                              .size = files ? STORE_HASH_LETTERS - at : FOLDER_LETTERS};
    tenon_file folder;
    int cause = level ? tenon_entry_open(above, name, TENON_OPEN_FOLDER, &folder)
                      : tenon_path_open(name, TENON_OPEN_FOLDER, &folder);
    if (!cause)
        cause = tenon_folder_each(folder, list_name, &listing);
    store_error error =
        cause ? report(import, at, STORE_ERROR(STORE_CANNOT_READ, .cause = cause)) : STORE_FINE;

    store_spelling *names = (store_spelling *)listing.names.data;
    size_t count = listing.names.size / sizeof *names;
    if (count)
        qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count && !error.fault; i++) {
        memcpy(import->spelled.text + at, names[i].text, listing.size);
        error = files ? import_file(import, folder, names[i].text)
                      : import_folder(import, folder, names[i].text, level + 1);
        if (level == 0)
            tenon_progress(import->job->call, (double)i + 1, (double)count, NULL);
    }
    tenon_buffer_free(&listing.names);
    tenon_file_close(&folder);
    return error;
}

static tenon_result store_import(tenon_call *call, struct store_state *state,
                                 const struct import_args *args) {
    const store_job job = store_job_for(call, state);
    store_tally tally = {0};
    struct import import = {.job = &job, .tally = &tally, .folder = args->folder};
    store_error error = import_folder(&import, TENON_NO_FILE, args->folder, 0);
    if (!error.fault)
        error = flush(&import);
    tenon_buffer_free(&import.entries);
    tenon_buffer_free(&import.contents);
    return error.fault ? store_explain(call, error) : store_show_copied(call, "imported", tally);
}

TENON_EXTERN_TOOL(store_import, (writes, uses(store_state), takes(import_args)),
    "Add the blobs in a folder to the store", .key = "import");
