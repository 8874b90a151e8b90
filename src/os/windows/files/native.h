/* native.h - what the files of this folder share.
 *
 * They use the NT calls, which alone can open a name relative to a handle. Those also take a name
 * as it is, where Win32 turns NUL into a device and drops a dot or a space from the end.
 */
#ifndef TENON_OS_WINDOWS_FILES_NATIVE_H
#define TENON_OS_WINDOWS_FILES_NATIVE_H

#include <uv.h> /* before windows.h */

#include "os/beneath.h"
#include "os/file.h"
#include "os/windows/convert.h"

#include <winioctl.h>
#include <winternl.h>

enum { WIDE_NAME_MAX = 256, WIDE_PATH_MAX = TENON_PATH_MAX + 8 }; /* in units, with the NUL */

/* ntstatus.h cannot be included after windows.h. */
#define NT_BUFFER_OVERFLOW ((NTSTATUS)0x80000005)
#define NT_NO_MORE_FILES ((NTSTATUS)0x80000006)
#define NT_NO_SUCH_FILE ((NTSTATUS)0xc000000f)
#define NT_DELETE_PENDING ((NTSTATUS)0xc0000056)
#define NT_FILE_IS_A_DIRECTORY ((NTSTATUS)0xc00000ba)

NTSTATUS NTAPI NtQueryDirectoryFile(HANDLE folder, HANDLE event, PIO_APC_ROUTINE routine,
                                    void *context, IO_STATUS_BLOCK *io, void *batch, ULONG size,
                                    FILE_INFORMATION_CLASS kind, BOOLEAN only_one,
                                    UNICODE_STRING *pattern, BOOLEAN restart);

static inline int errno_of_status(NTSTATUS status) {
    return NT_SUCCESS(status)                 ? 0
           : status == NT_DELETE_PENDING      ? ENOENT /* Win32 denies access to these two */
           : status == NT_FILE_IS_A_DIRECTORY ? EISDIR
                                              : tenon_errno_of(RtlNtStatusToDosError(status));
}

static inline int query_information(HANDLE handle, int kind, void *data, size_t size) {
    return errno_of_status(
        NtQueryInformationFile(handle, &(IO_STATUS_BLOCK){0}, data, (ULONG)size, kind));
}

static inline int set_information(HANDLE handle, int kind, void *data, size_t size) {
    return errno_of_status(
        NtSetInformationFile(handle, &(IO_STATUS_BLOCK){0}, data, (ULONG)size, kind));
}

/* Whether an older system, or a disk that is not NTFS, does not know a kind of request. */
static inline bool is_unknown_request(int error) {
    return error == EINVAL || error == ENOTSUP;
}

/* Whether a filter supplies a file's bytes. From most programs Windows hides that a cloud file is a
 * reparse point, and shows only that it must be fetched. */
static inline bool is_filtered(ULONG attributes) {
    enum { RECALL_ON_DATA_ACCESS = 0x400000 };
    return attributes &
           (FILE_ATTRIBUTE_REPARSE_POINT | FILE_ATTRIBUTE_OFFLINE | RECALL_ON_DATA_ACCESS);
}

static inline void close_handle(HANDLE handle) {
    if (handle != INVALID_HANDLE_VALUE)
        NtClose(handle);
}

/* open.c: these leave INVALID_HANDLE_VALUE where they fail. */

struct opening {
    ACCESS_MASK access; /* beyond reading the attributes */
    ULONG disposition;  /* FILE_OPEN unless given */
    ULONG options, object_flags;
    bool is_private;
};

/* `name` goes to the system unchecked. It is relative to `from`, or absolute if that is NULL. An
 * empty one opens `from` again. */
int tenon_native_open(HANDLE from, const wchar_t *name, struct opening how, HANDLE *handle);

/* Leaves an open file to this user and the system alone. */
int tenon_native_make_private(HANDLE file);

/* Opens the entry itself, even if it is a link. */
int tenon_native_open_entry(tenon_file folder, const char *name, struct opening how,
                            HANDLE *handle);

/* Fails unless `name` can only mean one entry of a folder. */
int tenon_native_name(const char *name, wchar_t wide[WIDE_NAME_MAX]);

/* Pauses and returns true while another try may find that a virus scanner has let go. */
bool tenon_native_retry(int error, int *tries);

/* path.c */

/* The NT name of what a person means by `path`. */
int tenon_native_path(const char *path, wchar_t native[WIDE_PATH_MAX]);
int tenon_native_real_path(HANDLE handle, char real[TENON_PATH_MAX]);

/* link.c */

enum tenon_file_type tenon_native_type(ULONG attributes, ULONG reparse_tag);

/* Where a reparse point leads, given its bytes. */
int tenon_native_link_target(tenon_string data, char target[TENON_PATH_MAX]);

/* describe.c */

int tenon_native_tag(HANDLE handle, FILE_ATTRIBUTE_TAG_INFORMATION *tag);

/* metadata.c */

int tenon_native_set_read_only(HANDLE handle, bool read_only);

#endif
