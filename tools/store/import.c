/* import.c - adding the blobs of a folder, where each is the file AB/CD/REST of its hash.
 *
 * Files are read and hashed between transactions, so that servers get their turn to write. They
 * are taken in order, which makes each batch touch few pages of the index.
 */
#include "disk.h"
#include "tables.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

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

static store_error go_on_after(const struct import *import, size_t letters, store_error problem) {
    if (problem.cause == ENOMEM)
        return STORE_ERROR(STORE_NO_MEMORY);
    problem.path = path_of(import, letters);
    store_report(import->job, import->tally, problem);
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

static store_error take_file(struct import *import, int folder, const char *name) {
    struct entry entry;
    if (!store_hash_parse(tenon_string_of(import->spelled.text), &entry.hash))
        return STORE_FINE;

    tenon_buffer *contents = &import->contents;
    size_t start = contents->size;
    store_error problem = {.hash = entry.hash};
    if (store_read_file(folder, name, STORE_MAX_BLOB, contents)) {
        entry.size = contents->size - start;
        store_hash found = store_hash_of((tenon_string){contents->data + start, entry.size});
        problem.fault = store_hash_compare(&found, &entry.hash) ? STORE_FILE_MISNAMED : STORE_OK;
    } else {
        problem.cause = errno;
        problem.fault = errno == EFBIG ? STORE_FILE_TOO_LARGE : STORE_FILE_UNREADABLE;
    }
    if (problem.fault) {
        contents->size = start;
        return go_on_after(import, STORE_HASH_LETTERS, problem);
    }

    tenon_buffer_append(&import->entries, &entry, sizeof entry);
    STORE_TRY(store_appended(&import->entries));
    bool full = import->entries.size >= BATCH_BLOBS * sizeof entry || contents->size >= BATCH_BYTES;
    return full ? flush(import) : STORE_FINE;
}

/* Some file systems do not say what an entry is. One that cannot be asked about is tried. */
static bool has_type(DIR *folder, const struct dirent *entry, int type) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == type;
    return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
           (int)IFTODT(status.st_mode) == type;
}

/* Appends, as spellings, the names of this type and size. Returns an errno, or 0. */
static int list_names(DIR *folder, int type, size_t size, tenon_buffer *names) {
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        tenon_string name = tenon_string_of(entry->d_name);
        if (name.size == size && store_is_word(name) && has_type(folder, entry, type)) {
            store_spelling kept = {0};
            memcpy(kept.text, name.data, size);
            tenon_buffer_append(names, &kept, sizeof kept);
        }
    }
    return names->failed ? ENOMEM : errno;
}

static int compare_names(const void *one, const void *other) {
    return strcmp(one, other);
}

static store_error take_folder(struct import *import, int above, const char *name, size_t level);

static store_error take_entries(struct import *import, DIR *folder, size_t level) {
    size_t at = level * FOLDER_LETTERS;
    bool files = level == FOLDER_LEVELS;
    size_t size = files ? STORE_HASH_LETTERS - at : FOLDER_LETTERS;
    tenon_buffer listing = {0};
    int cause = list_names(folder, files ? DT_REG : DT_DIR, size, &listing);
    store_error error =
        cause ? go_on_after(import, at, STORE_ERROR(STORE_CANNOT_READ, .cause = cause))
              : STORE_FINE;

    store_spelling *names = (store_spelling *)listing.data;
    size_t count = listing.size / sizeof *names;
    if (count)
        qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count && !error.fault; i++) {
        memcpy(import->spelled.text + at, names[i].text, size);
        error = files ? take_file(import, dirfd(folder), names[i].text)
                      : take_folder(import, dirfd(folder), names[i].text, level + 1);
        if (level == 0)
            import->job->progress(import->job->caller, i + 1, count);
    }
    tenon_buffer_free(&listing);
    return error;
}

static store_error take_folder(struct import *import, int above, const char *name, size_t level) {
    int descriptor = openat(above, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) {
        store_error problem = {STORE_CANNOT_READ, .cause = errno};
        if (descriptor >= 0)
            close(descriptor);
        return go_on_after(import, level * FOLDER_LETTERS, problem);
    }
    store_error error = take_entries(import, folder, level);
    closedir(folder);
    return error;
}

store_error store_import(store_job job, const char *folder, store_tally *tally) {
    struct import import = {.job = &job, .tally = tally, .folder = folder};
    store_error error = take_folder(&import, AT_FDCWD, folder, 0);
    if (!error.fault)
        error = flush(&import);
    tenon_buffer_free(&import.entries);
    tenon_buffer_free(&import.contents);
    return error;
}
