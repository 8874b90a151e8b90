/* rename.c - giving, changing and taking away names.
 *
 * On NTFS, Windows 10 can do these as POSIX does, to a file that is open. Elsewhere, as on FAT and
 * on file servers, an open file cannot be replaced, and a deleted one keeps its name until closed.
 */
#include "native.h"

#include <inttypes.h>
#include <stdio.h>

enum { DISPOSITION_EX = 64, RENAME_EX = 65 }; /* kinds of information that mingw-w64 lacks */
enum { DISPOSE = 1, DISPOSE_AS_POSIX = 2, DISPOSE_READ_ONLY = 0x10 };
enum { REPLACE = 1, REPLACE_AS_POSIX = 2, REPLACE_READ_ONLY = 0x40 };

struct naming {
    ULONG flags; /* the older kinds take the first byte as whether to replace */
    HANDLE folder;
    ULONG size;
    wchar_t name[WIDE_PATH_MAX + WIDE_NAME_MAX];
};

static int send_naming(HANDLE file, int kind, struct naming *request) {
    request->size = (ULONG)(wcslen(request->name) * sizeof(wchar_t));
    return set_information(file, kind, request,
                           sizeof *request - sizeof request->name + request->size +
                               sizeof(wchar_t));
}

/* Returns how many units `path` has, with a backslash at its end; 0 unless it is on a share. */
static size_t spell_shared_folder(HANDLE folder, wchar_t path[WIDE_PATH_MAX]) {
    static const wchar_t share[] = L"\\\\?\\UNC\\";
    size_t count = GetFinalPathNameByHandleW(folder, path, WIDE_PATH_MAX, 0);
    if (!count || count >= WIDE_PATH_MAX || wcsncmp(path, share, wcslen(share)))
        return 0;
    path[1] = L'?'; /* as NT spells it */
    if (path[count - 1] != L'\\')
        path[count++] = L'\\';
    return count;
}

static int set_name(HANDLE file, int kind, ULONG flags, tenon_file folder, const char *name) {
    struct naming request = {.flags = flags, .folder = handle_of(folder)};
    int error = tenon_native_name(name, request.name);
    if (error || (error = send_naming(file, kind, &request)) != EINVAL || kind == RENAME_EX)
        return error;
    /* SMB has no names relative to a handle. */
    size_t start = spell_shared_folder(request.folder, request.name);
    request.folder = NULL;
    return !start || tenon_native_name(name, request.name + start)
               ? error
               : send_naming(file, kind, &request);
}

/* While another program forbids deleting a file, a new name for it could not be removed again. */
int tenon_entry_hard_link(tenon_file from_folder, const char *from, tenon_file to_folder,
                          const char *to) {
    HANDLE file;
    int error = tenon_native_open_entry(
        from_folder, from, (struct opening){.access = FILE_WRITE_ATTRIBUTES | DELETE}, &file);
    if (!error)
        error = set_name(file, FileLinkInformation, 0, to_folder, to);
    close_handle(file);
    return error;
}

static int dispose(HANDLE file) {
    ULONG flags = DISPOSE | DISPOSE_AS_POSIX | DISPOSE_READ_ONLY;
    int error = set_information(file, DISPOSITION_EX, &flags, sizeof flags);
    if (!is_unknown_request(error))
        return error;
    FILE_DISPOSITION_INFORMATION disposition = {TRUE};
    FILE_ATTRIBUTE_TAG_INFORMATION tag;
    error = set_information(file, FileDispositionInformation, &disposition, sizeof disposition);
    if (error != EACCES || tenon_native_tag(file, &tag) ||
        !(tag.FileAttributes & FILE_ATTRIBUTE_READONLY) || tenon_native_set_read_only(file, false))
        return error;
    error = set_information(file, FileDispositionInformation, &disposition, sizeof disposition);
    tenon_native_set_read_only(file, true); /* for its other names, or in case it stays */
    return error;
}

int tenon_entry_remove(tenon_file folder, const char *name) {
    HANDLE file;
    int error = tenon_native_open_entry(folder, name, (struct opening){.access = DELETE}, &file);
    if (!error)
        error = dispose(file);
    close_handle(file);
    return error;
}

/* The old file steps aside, as in Windows' own ReplaceFile. Its name for that moment is one that
 * no sweep removes, so a crash cannot lose it. */
static int replace_in_two_steps(HANDLE file, tenon_file folder, const char *name) {
    HANDLE old;
    tenon_file_info info;
    char aside[48];
    int error = tenon_native_open_entry(
        folder, name, (struct opening){.access = DELETE, .options = FILE_NON_DIRECTORY_FILE}, &old);
    if (!error && !(error = tenon_file_describe(file_of(old), &info))) {
        (void)snprintf(aside, sizeof aside, ".tenon-old-%" PRIx64 ".tmp", info.id.inode);
        error = set_name(old, FileRenameInformation, 0, folder, aside);
    }
    if (!error) {
        error = set_name(file, FileRenameInformation, REPLACE, folder, name);
        if (error)
            set_name(old, FileRenameInformation, 0, folder, name);
        else
            dispose(old); /* what stays does no harm */
    }
    close_handle(old);
    return error;
}

static int rename_open(HANDLE file, tenon_file folder, const char *name, bool replace) {
    if (!replace)
        return set_name(file, FileRenameInformation, 0, folder, name);
    int error =
        set_name(file, RENAME_EX, REPLACE | REPLACE_AS_POSIX | REPLACE_READ_ONLY, folder, name);
    if (is_unknown_request(error)) /* before version 1809 */
        error = set_name(file, RENAME_EX, REPLACE | REPLACE_AS_POSIX, folder, name);
    if (!is_unknown_request(error))
        return error;
    error = set_name(file, FileRenameInformation, REPLACE, folder, name);
    return error == EACCES ? replace_in_two_steps(file, folder, name) : error;
}

/* A folder with something open in it cannot be renamed, and Windows only says "access denied". */
static bool is_folder_in_use(HANDLE file, tenon_file to_folder) {
    FILE_ATTRIBUTE_TAG_INFORMATION tag;
    HANDLE writable;
    if (tenon_native_tag(file, &tag) || !(tag.FileAttributes & FILE_ATTRIBUTE_DIRECTORY) ||
        tenon_native_open_entry(to_folder, ".", (struct opening){.access = FILE_ADD_SUBDIRECTORY},
                                &writable))
        return false;
    NtClose(writable);
    return true;
}

int tenon_entry_rename(tenon_file from_folder, const char *from, tenon_file to_folder,
                       const char *to, bool replace) {
    HANDLE file;
    int tries = 0;
    int error =
        tenon_native_open_entry(from_folder, from, (struct opening){.access = DELETE}, &file);
    if (error)
        return error;
    /* A rename onto another name of the same file would only drop the first name. */
    tenon_file_info taken;
    if (!replace && !tenon_entry_describe(to_folder, to, &taken))
        error = EEXIST;
    else
        do {
            error = rename_open(file, to_folder, to, replace);
            if (error == EACCES && is_folder_in_use(file, to_folder))
                error = ETXTBSY;
        } while (tenon_native_retry(error, &tries));
    NtClose(file);
    return error;
}

int tenon_entry_exchange(tenon_file folder, const char *one, const char *other) {
    (void)folder, (void)one, (void)other;
    return ENOTSUP;
}
