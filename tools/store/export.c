/* export.c - writing every blob to a folder, as the file AB/CD/REST of its hash. */
#include "disk.h"
#include "tables.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct export {
    const store_job *job;
    store_tally *tally;
    const char *folder;
    tenon_buffer found; /* what a file holds already */
};

static bool holds_already(struct export *export, const char *path, tenon_string bytes) {
    export->found.size = 0;
    return store_read_file(AT_FDCWD, path, bytes.size, &export->found) &&
           export->found.size == bytes.size && !memcmp(export->found.data, bytes.data, bytes.size);
}

static store_error write_blob(void *context, const store_hash *hash, tenon_string bytes) {
    struct export *export = context;
    tenon_buffer *memory = export->job->memory;
    store_spelling name = store_hash_spell(hash);
    memory->size = 0;
    tenon_buffer_printf(memory, "%s/%.2s/%.2s/%s", export->folder, name.text, name.text + 2,
                        name.text + 4);
    const char *path = tenon_buffer_string(memory).data;
    STORE_TRY(store_appended(memory));

    if (holds_already(export, path, bytes))
        export->tally->present++;
    else if (store_replace_file(path, bytes))
        export->tally->done++;
    else
        store_report(export->job, export->tally,
                     STORE_ERROR(STORE_CANNOT_WRITE, .cause = errno, .path = path));
    return STORE_FINE;
}

static store_error write_all(struct export *export) {
    tenon_buffer *memory = export->job->memory;
    tenon_buffer_printf(memory, "%s/.", export->folder);
    const char *inside = tenon_buffer_string(memory).data;
    STORE_TRY(store_appended(memory));

    /* An empty name would put the blobs at the root. */
    errno = ENOENT;
    if (*export->folder && store_make_parents(inside) && access(inside, F_OK) == 0)
        return store_each_blob(export->job, export->tally, write_blob, export);
    store_report(export->job, export->tally,
                 STORE_ERROR(STORE_CANNOT_WRITE, .cause = errno, .path = export->folder));
    return STORE_FINE;
}

store_error store_export(store_job job, const char *folder, store_tally *tally) {
    struct export export = {.job = &job, .tally = tally, .folder = folder};
    STORE_TRY(store_begin(&job, STORE_INSPECT));
    store_error error = store_end(&job, write_all(&export));
    tenon_buffer_free(&export.found);
    return error;
}
