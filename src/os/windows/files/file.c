/* file.c - open files. */
#include "native.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_TRANSFER = 16 << 20 }; /* a file server may refuse more at once */

void tenon_file_close(tenon_file *file) {
    close_handle(handle_of(*file));
    *file = TENON_NO_FILE;
}

static OVERLAPPED *place_at(OVERLAPPED *place, int64_t offset, size_t done) {
    uint64_t at = (uint64_t)offset + done;
    *place = (OVERLAPPED){.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
    return offset == TENON_AT_POSITION ? NULL : place;
}

static DWORD next_transfer(size_t left) {
    return left < MAX_TRANSFER ? (DWORD)left : MAX_TRANSFER;
}

int tenon_file_read_until_end(tenon_file file, int64_t offset, size_t size, tenon_buffer *out) {
    if (!tenon_buffer_reserve(out, size))
        return ENOMEM;
    for (size_t done = 0; done < size;) {
        DWORD got = 0;
        if (!ReadFile(handle_of(file), out->data + out->size, next_transfer(size - done), &got,
                      place_at(&(OVERLAPPED){0}, offset, done))) {
            DWORD code = GetLastError();
            return code == ERROR_HANDLE_EOF || code == ERROR_BROKEN_PIPE ? 0
                   : code == ERROR_INVALID_FUNCTION                      ? EISDIR
                                                                         : tenon_errno_of(code);
        }
        if (!got)
            break;
        out->size += got;
        done += got;
    }
    return 0;
}

int tenon_file_write(tenon_file file, int64_t offset, tenon_string bytes) {
    DWORD put;
    for (size_t done = 0; done < bytes.size; done += put)
        if (!WriteFile(handle_of(file), bytes.data + done, next_transfer(bytes.size - done), &put,
                       place_at(&(OVERLAPPED){0}, offset, done)))
            return last_errno();
    return 0;
}

int tenon_file_resize(tenon_file file, int64_t size) {
    return set_information(handle_of(file), FileEndOfFileInformation, &size, sizeof size);
}

/* Flushing takes the right to write, which a folder is not opened with. */
bool tenon_file_sync(tenon_file file) {
    int error = FlushFileBuffers(handle_of(file)) ? 0 : last_errno();
    if (error == EACCES) {
        HANDLE writable;
        error = tenon_native_open_entry(file, ".", (struct opening){.access = FILE_APPEND_DATA},
                                        &writable);
        if (!error && !FlushFileBuffers(writable))
            error = last_errno();
        close_handle(writable);
    }
    /* Where a disk or the permissions allow no flush, there is nothing to wait for. */
    if (!error || error == EACCES || error == ETXTBSY || is_unknown_request(error))
        return true;
    errno = error;
    return false;
}

void tenon_file_start_sync(tenon_file file) {
    (void)file;
}

int tenon_file_create_scratch(tenon_file *file) {
    char path[TENON_PATH_MAX];
    wchar_t native[WIDE_PATH_MAX];
    uint64_t number;
    size_t size = sizeof path - 32;
    HANDLE handle = INVALID_HANDLE_VALUE;
    int error = uv_os_tmpdir(path, &size) || uv_random(NULL, NULL, &number, sizeof number, 0, NULL)
                    ? ENOENT
                    : 0;
    if (!error) {
        (void)snprintf(path + size, 32, "/.tenon-%" PRIx64 ".tmp", number);
        error = tenon_native_path(path, native);
    }
    struct opening how = {.access = FILE_GENERIC_READ | FILE_GENERIC_WRITE | DELETE,
                          .disposition = FILE_CREATE,
                          .options = FILE_NON_DIRECTORY_FILE | FILE_DELETE_ON_CLOSE,
                          .is_private = true};
    if (!error)
        error = tenon_native_open(NULL, native, how, &handle);
    *file = file_of(handle);
    return error;
}

/* A lock keeps everyone else from the bytes that it covers, so it covers one that no file has. */
int tenon_file_lock(tenon_file file) {
    if (LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   place_at(&(OVERLAPPED){0}, INT64_C(1) << 62, 0)))
        return 0;
    return GetLastError() == ERROR_LOCK_VIOLATION ? EAGAIN : last_errno();
}

/* What a filter keeps elsewhere, as in the cloud, is a hole to the disk. */
static bool has_true_holes(tenon_file file) {
    FILE_ATTRIBUTE_TAG_INFORMATION tag;
    return !tenon_native_tag(handle_of(file), &tag) &&
           (tag.FileAttributes & FILE_ATTRIBUTE_SPARSE_FILE) && !is_filtered(tag.FileAttributes);
}

void tenon_file_find_data(tenon_file file, int64_t from, int64_t *start, int64_t *end) {
    FILE_ALLOCATED_RANGE_BUFFER rest = {{.QuadPart = from}, {.QuadPart = INT64_MAX - from}}, next;
    LARGE_INTEGER size;
    DWORD got = 0;
    *start = *end = from;
    if (!has_true_holes(file))
        return;
    if (!DeviceIoControl(handle_of(file), FSCTL_QUERY_ALLOCATED_RANGES, &rest, sizeof rest, &next,
                         sizeof next, &got, NULL) &&
        GetLastError() != ERROR_MORE_DATA)
        return;
    if (got == sizeof next) {
        *start = next.FileOffset.QuadPart;
        *end = *start + next.Length.QuadPart;
    } else if (GetFileSizeEx(handle_of(file), &size)) {
        *start = size.QuadPart;
    }
}

int tenon_file_rewind(tenon_file file) {
    return SetFilePointerEx(handle_of(file), (LARGE_INTEGER){0}, NULL, FILE_BEGIN) ? 0
                                                                                   : last_errno();
}

void tenon_file_allow_holes(tenon_file model, tenon_file file) {
    if (has_true_holes(model)) /* if it fails, zeros fill them */
        DeviceIoControl(handle_of(file), FSCTL_SET_SPARSE, NULL, 0, NULL, 0, &(DWORD){0}, NULL);
}

bool tenon_is_unsupported(int error) {
    return is_unknown_request(error) || error == EACCES || error == EPERM || error == EROFS ||
           error == EXDEV || error == EMLINK;
}
