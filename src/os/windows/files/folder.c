/* folder.c - making and listing folders, and how a listing spells a name. */
#include "native.h"

#include <stdlib.h>

enum { BATCH_SIZE = 64 << 10 };

int tenon_entry_make_folder(tenon_file folder, const char *name, int flags) {
    HANDLE made;
    struct opening how = {.access = FILE_LIST_DIRECTORY,
                          .disposition = FILE_CREATE,
                          .options = FILE_DIRECTORY_FILE,
                          .is_private = flags & TENON_OPEN_PRIVATE};
    int error = tenon_native_open_entry(folder, name, how, &made);
    close_handle(made);
    return error;
}

/* A handle has one position and keeps its first pattern, so each listing gets its own. */
static int open_listing(tenon_file folder, HANDLE *listing) {
    tenon_file opened;
    int error = tenon_entry_open(folder, ".", TENON_OPEN_FOLDER, &opened);
    *listing = handle_of(opened);
    return error;
}

static NTSTATUS read_batch(HANDLE listing, int kind, UNICODE_STRING *pattern, void *batch,
                           size_t size) {
    return NtQueryDirectoryFile(listing, NULL, NULL, NULL, &(IO_STATUS_BLOCK){0}, batch,
                                (ULONG)size, kind, pattern != NULL, pattern, FALSE);
}

static int visit_batch(const char *batch, bool has_ids,
                       int (*visit)(void *, const tenon_folder_entry *), void *context) {
    for (;;) {
        /* The two kinds of record begin alike. */
        const FILE_ID_FULL_DIR_INFORMATION *found = (const void *)batch;
        const wchar_t *wide =
            has_ids ? found->FileName : ((const FILE_FULL_DIR_INFORMATION *)found)->FileName;
        char name[TENON_NAME_MAX];
        int error =
            tenon_text_from_wide(wide, found->FileNameLength / sizeof *wide, name, sizeof name);
        if (!error && strcmp(name, ".") && strcmp(name, ".."))
            error =
                visit(context,
                      &(tenon_folder_entry){tenon_string_of(name),
                                            tenon_native_type(found->FileAttributes, found->EaSize),
                                            has_ids ? (uint64_t)found->FileId.QuadPart : 0});
        if (error || !found->NextEntryOffset)
            return error;
        batch += found->NextEntryOffset;
    }
}

int tenon_folder_each(tenon_file folder, int (*visit)(void *context, const tenon_folder_entry *),
                      void *context) {
    HANDLE listing = INVALID_HANDLE_VALUE;
    char *batch = malloc(BATCH_SIZE);
    int error = batch ? open_listing(folder, &listing) : ENOMEM;
    for (bool has_ids = true; !error;) {
        int kind = has_ids ? FileIdFullDirectoryInformation : FileFullDirectoryInformation;
        NTSTATUS status = read_batch(listing, kind, NULL, batch, BATCH_SIZE);
        if (status == NT_NO_MORE_FILES || status == NT_NO_SUCH_FILE)
            break;
        if (has_ids && is_unknown_request(errno_of_status(status)))
            has_ids = false;
        else if (!(error = errno_of_status(status)))
            error = visit_batch(batch, has_ids, visit, context);
    }
    close_handle(listing);
    free(batch);
    return error;
}

int tenon_entry_true_name(tenon_file folder, const char *name, char true_name[TENON_NAME_MAX]) {
    union {
        FILE_NAMES_INFORMATION entry;
        char room[sizeof(FILE_NAMES_INFORMATION) + WIDE_NAME_MAX * sizeof(wchar_t)];
    } found;
    wchar_t wide[WIDE_NAME_MAX];
    HANDLE listing;
    int error = tenon_native_name(name, wide);
    if (error || (error = open_listing(folder, &listing)))
        /* Where only passing through is allowed, a name that could be an 8.3 name is not. */
        return error == EACCES && !strchr(name, '~') ? ENOTSUP : error;

    USHORT size = (USHORT)(wcslen(wide) * sizeof *wide);
    error = errno_of_status(read_batch(listing, FileNamesInformation,
                                       &(UNICODE_STRING){size, size, wide}, &found, sizeof found));
    NtClose(listing);
    if (error)
        return is_unknown_request(error) ? EIO : error;
    return tenon_text_from_wide(found.entry.FileName, found.entry.FileNameLength / sizeof *wide,
                                true_name, TENON_NAME_MAX);
}

int tenon_folder_sync(tenon_file folder) {
    return tenon_file_sync(folder) ? 0 : errno;
}

/* A volume is mounted by a junction, which is a link like any other. */
int tenon_folder_holds_mount(const char *path, bool *holds) {
    (void)path;
    *holds = false;
    return 0;
}
