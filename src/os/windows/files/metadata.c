/* metadata.c - a file's owner, access list, attributes and alternate streams. */
#include "native.h"

#include <aclapi.h>

enum {
    ATTRIBUTE_PINNED = 0x80000, /* OneDrive's "always keep on this device" */
    KEPT_ATTRIBUTES = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_TEMPORARY |
                      FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | ATTRIBUTE_PINNED,
    STORAGE_ATTRIBUTES = FILE_ATTRIBUTE_COMPRESSED | FILE_ATTRIBUTE_ENCRYPTED,
};

/* A handle has only the rights that it was opened with, so each change opens the file again. */
static int reopen(HANDLE file, ACCESS_MASK access, HANDLE *again) {
    return tenon_native_open_entry(file_of(file), ".", (struct opening){.access = access}, again);
}

/* Takes the attributes in `mask` from `model`, and its time of creation unless that is 0. */
static int set_attributes(HANDLE file, ULONG mask, const FILE_BASIC_INFORMATION *model) {
    HANDLE writable;
    FILE_BASIC_INFORMATION own;
    int error = reopen(file, FILE_WRITE_ATTRIBUTES, &writable);
    if (!error && !(error = query_information(writable, FileBasicInformation, &own, sizeof own))) {
        ULONG wanted = (own.FileAttributes & ~mask) | (model->FileAttributes & mask);
        own = (FILE_BASIC_INFORMATION){.CreationTime = model->CreationTime,
                                       .FileAttributes = wanted | FILE_ATTRIBUTE_NORMAL};
        error = set_information(writable, FileBasicInformation, &own, sizeof own);
    }
    close_handle(writable);
    return error;
}

int tenon_native_set_read_only(HANDLE handle, bool read_only) {
    return set_attributes(
        handle, FILE_ATTRIBUTE_READONLY,
        &(FILE_BASIC_INFORMATION){.FileAttributes = read_only ? FILE_ATTRIBUTE_READONLY : 0});
}

int tenon_file_set_mode(tenon_file file, unsigned mode) {
    return tenon_native_set_read_only(handle_of(file), !(mode & 0200));
}

int tenon_entry_set_mode(tenon_file folder, const char *name, unsigned mode) {
    HANDLE entry;
    int error = tenon_native_open_entry(folder, name, (struct opening){0}, &entry);
    if (!error)
        error = tenon_file_set_mode(file_of(entry), mode);
    close_handle(entry);
    return error;
}

static int read_security(HANDLE file, tenon_buffer *security) {
    SECURITY_INFORMATION parts =
        OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    for (DWORD size = 512; tenon_buffer_reserve(security, size);) {
        if (GetKernelObjectSecurity(file, parts, security->data, size, &size))
            return 0;
        if (GetLastError() != ERROR_INSUFFICIENT_BUFFER)
            return last_errno();
    }
    return ENOMEM;
}

static bool have_same(BOOL(WINAPI *get)(PSECURITY_DESCRIPTOR, PSID *, BOOL *), void *one,
                      void *other) {
    PSID ours = NULL, theirs = NULL;
    get(one, &ours, &(BOOL){0});
    get(other, &theirs, &(BOOL){0});
    return !ours || (theirs && EqualSid(ours, theirs));
}

static int copy_owner(void *model, HANDLE to) {
    tenon_buffer own = {0};
    HANDLE writable = INVALID_HANDLE_VALUE;
    int error = read_security(to, &own);
    if (!error &&
        !(have_same(GetSecurityDescriptorOwner, model, own.data) &&
          have_same(GetSecurityDescriptorGroup, model, own.data)) &&
        !(error = reopen(to, WRITE_OWNER, &writable)) &&
        !SetKernelObjectSecurity(writable, OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION,
                                 model))
        error = last_errno();
    close_handle(writable);
    tenon_buffer_free(&own);
    return error;
}

/* A file that takes another's place gets its very list. A mere copy inherits from its own folder
 * instead of the original's. */
static int copy_access_list(void *model, HANDLE to, bool exactly) {
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    ACL *list = NULL;
    GetSecurityDescriptorControl(model, &control, &(DWORD){0});
    GetSecurityDescriptorDacl(model, &(BOOL){0}, &list, &(BOOL){0});
    if (control & SE_DACL_AUTO_INHERITED) /* which is dropped unless it is asked for so */
        SetSecurityDescriptorControl(model, SE_DACL_AUTO_INHERIT_REQ, SE_DACL_AUTO_INHERIT_REQ);

    HANDLE writable;
    int error = reopen(to, READ_CONTROL | WRITE_DAC, &writable);
    if (!error && (exactly || (control & SE_DACL_PROTECTED)))
        error =
            SetKernelObjectSecurity(writable, DACL_SECURITY_INFORMATION, model) ? 0 : last_errno();
    else if (!error)
        error = tenon_errno_of(
            SetSecurityInfo(writable, SE_FILE_OBJECT,
                            DACL_SECURITY_INFORMATION | UNPROTECTED_DACL_SECURITY_INFORMATION, NULL,
                            NULL, list, NULL));
    close_handle(writable);
    return error;
}

static int copy_stream(HANDLE from, HANDLE to, const FILE_STREAM_INFORMATION *stream) {
    wchar_t name[WIDE_NAME_MAX + sizeof "::$DATA"] = L"";
    if (stream->StreamNameLength >= sizeof name)
        return ENAMETOOLONG;
    memcpy(name, stream->StreamName, stream->StreamNameLength);
    if (!wcscmp(name, L"::$DATA"))
        return 0;
    HANDLE source, copy = INVALID_HANDLE_VALUE;
    int error =
        tenon_native_open(from, name, (struct opening){.access = FILE_GENERIC_READ}, &source);
    if (!error)
        error = tenon_native_open(
            to, name,
            (struct opening){.access = FILE_GENERIC_WRITE, .disposition = FILE_OVERWRITE_IF},
            &copy);
    if (!error)
        error = tenon_file_copy(NULL, file_of(source), 0, file_of(copy));
    close_handle(source);
    close_handle(copy);
    return error == EILSEQ ? ENOTSUP : error; /* to a disk without streams, the name is bad */
}

/* One of them says that a file was downloaded, and so must not be trusted. */
static int copy_streams(HANDLE from, HANDLE to) {
    union {
        FILE_STREAM_INFORMATION first;
        char room[16 << 10];
    } list = {0};
    NTSTATUS status = NtQueryInformationFile(from, &(IO_STATUS_BLOCK){0}, &list, sizeof list,
                                             FileStreamInformation);
    int error = errno_of_status(status);
    if (error)
        return status == NT_BUFFER_OVERFLOW ? ENOTSUP : is_unknown_request(error) ? 0 : error;
    for (const char *at = list.room; list.first.StreamNameLength;) {
        const FILE_STREAM_INFORMATION *stream = (const void *)at;
        if ((error = copy_stream(from, to, stream)) || !stream->NextEntryOffset)
            break;
        at += stream->NextEntryOffset;
    }
    return error;
}

static int copy_attributes(HANDLE from, HANDLE to, int which) {
    FILE_BASIC_INFORMATION model, own;
    int error = query_information(from, FileBasicInformation, &model, sizeof model);
    if (error || (error = query_information(to, FileBasicInformation, &own, sizeof own)))
        return error;
    ULONG mask = which & TENON_COPY_PERMISSIONS ? FILE_ATTRIBUTE_READONLY : 0;
    if (which & TENON_COPY_ATTRIBUTES) {
        mask |= KEPT_ATTRIBUTES;
        error = model.FileAttributes & ~own.FileAttributes & STORAGE_ATTRIBUTES
                    ? ENOTSUP
                    : copy_streams(from, to);
    } else {
        model.CreationTime.QuadPart = 0;
    }
    int failure = mask ? set_attributes(to, mask, &model) : 0;
    return error ? error : failure;
}

int tenon_file_copy_metadata(tenon_file from, tenon_file to, int which) {
    int attributes = copy_attributes(handle_of(from), handle_of(to), which);
    tenon_buffer model = {0};
    int error = read_security(handle_of(from), &model), owner = 0;
    if (is_unknown_request(error)) {
        error = 0; /* such a disk has nothing to keep */
    } else if (!error) {
        if (which & TENON_COPY_OWNER)
            owner = copy_owner(model.data, handle_of(to));
        /* Last, since the list may take away the rights that the others need. */
        if (which & TENON_COPY_PERMISSIONS)
            error = copy_access_list(model.data, handle_of(to), which & TENON_COPY_OWNER);
    }
    tenon_buffer_free(&model);
    return owner ? owner : attributes ? attributes : error;
}
