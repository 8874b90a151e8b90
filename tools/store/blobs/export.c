/* export.c - writing every blob to a folder, as the file AB/CD/REST of its hash. */
#include "database/tables.h"
#include "show.h"

#include <errno.h>

TENON_STRUCT(export_args,
    required(folder, cstring, "A folder of blobs, such as FunctionalScript's ~/.cas",
        .placeholder = "DIR"));

struct export {
    const store_job *job;
    store_tally tally;
    const char *folder;
    tenon_buffer *found; /* what a file holds already */
};

/* A link does not count, as an import would pass over it. */
static bool holds_already(struct export *export, const char *folder, const char *name,
                          tenon_string bytes) {
    tenon_file opened, file = TENON_NO_FILE;
    tenon_file_info info;
    export->found->size = 0;
    bool is_read = !tenon_path_open(folder, TENON_OPEN_FOLDER, &opened) &&
                   !tenon_entry_open(opened, name, TENON_OPEN_READ, &file) &&
                   !tenon_file_describe(file, &info) && info.type == TENON_FILE_REGULAR &&
                   !tenon_file_read_all(file, bytes.size, export->found);
    tenon_file_close(&file);
    tenon_file_close(&opened);
    return is_read && tenon_string_equal(tenon_buffer_string(export->found), bytes);
}

static store_error write_blob(void *context, const store_hash *hash, tenon_string bytes) {
    struct export *export = context;
    tenon_buffer *path = export->job->memory;
    store_spelling spelled = store_hash_spell(hash);
    const char *name = spelled.text + 4;
    path->size = 0;
    tenon_buffer_printf(path, "%s/%.2s/%.2s", export->folder, spelled.text, spelled.text + 2);
    if (holds_already(export, tenon_buffer_string(path).data, name, bytes)) {
        export->tally.present++;
        return STORE_FINE;
    }

    int cause = tenon_path_make_folders(tenon_buffer_string(path).data);
    tenon_buffer_printf(path, "/%s", name);
    const char *file = tenon_buffer_string(path).data;
    STORE_TRY(store_appended(path));
    if (!cause)
        cause = tenon_path_replace(file, bytes);
    if (cause)
        store_report(export->job->call, &export->tally,
                     STORE_ERROR(STORE_CANNOT_WRITE, .cause = cause, .path = file));
    else
        export->tally.done++;
    return STORE_FINE;
}

static store_error write_blobs(struct export *export) {
    /* An empty name would put the blobs at the root. */
    int cause = *export->folder ? tenon_path_make_folders(export->folder) : ENOENT;
    if (!cause)
        return store_each_blob(export->job, &export->tally, write_blob, export);
    store_report(export->job->call, &export->tally,
                 STORE_ERROR(STORE_CANNOT_WRITE, .cause = cause, .path = export->folder));
    return STORE_FINE;
}

static tenon_result store_export(tenon_call *call, const struct store_state *state,
                                 const struct export_args *args) {
    const store_job job = store_job_for(call, state);
    struct export export = {&job, .folder = args->folder, .found = tenon_call_buffer(call)};
    TENON_TRY(call, store_begin(&job, STORE_INSPECT), store_explain);
    TENON_TRY(call, store_end(&job, write_blobs(&export)), store_explain);
    return store_show_copied(call, "exported", export.tally);
}

TENON_EXTERN_TOOL(store_export, (reads, uses(store_state), takes(export_args)),
    "Write the store's blobs to a folder", .key = "export");
