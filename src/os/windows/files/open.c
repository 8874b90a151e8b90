/* open.c - opening an entry, so that neither its name nor a reparse point leads anywhere else. */
#include "native.h"

int tenon_native_name(const char *name, wchar_t wide[WIDE_NAME_MAX]) {
    /* A colon would name a stream, and the last five are wildcards to a listing. */
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\:|*?<>\"", *at))
            return EILSEQ;
    if (!*name || !strcmp(name, ".") || !strcmp(name, ".."))
        return *name ? EINVAL : ENOENT;
    return tenon_text_to_wide(tenon_string_of(name), wide, WIDE_NAME_MAX);
}

bool tenon_native_retry(int error, int *tries) {
    enum { MAX_TRIES = 9 }; /* half a second in all */
    if (error != ETXTBSY || *tries == MAX_TRIES)
        return false;
    Sleep(1U << (*tries)++);
    return true;
}

/* For this user and the system alone, and the same for whatever is made in such a folder. */
static SECURITY_DESCRIPTOR private_security;

static void describe_private_security(void) {
    static union {
        TOKEN_USER user;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } token;
    static union {
        ACL list;
        char room[sizeof(ACL) + 2 * (sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE)];
    } access;
    SID system = {SID_REVISION, 1, {SECURITY_NT_AUTHORITY}, {SECURITY_LOCAL_SYSTEM_RID}};
    DWORD inherited = OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE;
    HANDLE process;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &process))
        return;
    if (GetTokenInformation(process, TokenUser, &token, sizeof token, &(DWORD){0}) &&
        InitializeAcl(&access.list, sizeof access, ACL_REVISION) &&
        AddAccessAllowedAceEx(&access.list, ACL_REVISION, inherited, FILE_ALL_ACCESS,
                              token.user.User.Sid) &&
        AddAccessAllowedAceEx(&access.list, ACL_REVISION, inherited, FILE_ALL_ACCESS, &system))
        private_security = (SECURITY_DESCRIPTOR){.Revision = SECURITY_DESCRIPTOR_REVISION,
                                                 .Control = SE_DACL_PRESENT | SE_DACL_PROTECTED,
                                                 .Dacl = &access.list};
    CloseHandle(process);
}

static uv_once_t described = UV_ONCE_INIT;

int tenon_native_make_private(HANDLE file) {
    uv_once(&described, describe_private_security);
    HANDLE again;
    int error = tenon_native_open(file, L"", (struct opening){.access = WRITE_DAC}, &again);
    if (error)
        return error;
    if (!SetKernelObjectSecurity(again, DACL_SECURITY_INFORMATION, &private_security))
        error = last_errno();
    CloseHandle(again);
    return error;
}

int tenon_native_open(HANDLE from, const wchar_t *name, struct opening how, HANDLE *handle) {
    if (how.is_private)
        uv_once(&described, describe_private_security);
    USHORT size = (USHORT)(wcslen(name) * sizeof *name);
    OBJECT_ATTRIBUTES object = {.Length = sizeof object,
                                .RootDirectory = from,
                                .ObjectName = &(UNICODE_STRING){size, size, (wchar_t *)name},
                                .Attributes = OBJ_CASE_INSENSITIVE | how.object_flags,
                                .SecurityDescriptor = how.is_private ? &private_security : NULL};
    /* A search that meets many files in use must not wait long for each. */
    bool only_reads = !(how.access & (FILE_WRITE_DATA | FILE_APPEND_DATA | DELETE));
    int error, tries = 0;
    do
        error = errno_of_status(NtCreateFile(
            handle, how.access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, &object, &(IO_STATUS_BLOCK){0},
            NULL, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
            how.disposition ? how.disposition : FILE_OPEN,
            how.options | FILE_SYNCHRONOUS_IO_NONALERT, NULL, 0));
    while (!(only_reads && tries == 5) && tenon_native_retry(error, &tries));
    if (error)
        *handle = INVALID_HANDLE_VALUE;
    return error;
}

int tenon_native_open_entry(tenon_file folder, const char *name, struct opening how,
                            HANDLE *handle) {
    wchar_t wide[WIDE_NAME_MAX] = L"";
    int error = folder == TENON_NO_FILE ? EBADF
                : strcmp(name, ".")     ? tenon_native_name(name, wide)
                                        : 0;
    *handle = INVALID_HANDLE_VALUE;
    how.options |= FILE_OPEN_REPARSE_POINT;
    return error ? error : tenon_native_open(handle_of(folder), wide, how, handle);
}

static struct opening opening_for(int flags) {
    bool writes = flags & (TENON_OPEN_WRITE | TENON_OPEN_APPEND);
    return (struct opening){.access =
                                (!writes || (flags & TENON_OPEN_READ) ? FILE_GENERIC_READ : 0) |
                                (flags & TENON_OPEN_APPEND ? FILE_GENERIC_WRITE & ~FILE_WRITE_DATA
                                 : writes                  ? FILE_GENERIC_WRITE
                                                           : 0),
                            .disposition = flags & TENON_OPEN_NEW      ? FILE_CREATE
                                           : flags & TENON_OPEN_CREATE ? FILE_OPEN_IF
                                                                       : FILE_OPEN,
                            .options = flags & TENON_OPEN_FOLDER ? FILE_DIRECTORY_FILE
                                       : writes                  ? FILE_NON_DIRECTORY_FILE
                                                                 : 0,
                            .is_private = flags & TENON_OPEN_PRIVATE};
}

/* Where the name is a folder's, the system says so before it says that the name is taken. */
static int outcome(int error, int flags) {
    return error == EISDIR && (flags & TENON_OPEN_NEW) ? EEXIST : error;
}

int tenon_path_open(const char *path, int flags, tenon_file *file) {
    wchar_t native[WIDE_PATH_MAX];
    HANDLE handle = INVALID_HANDLE_VALUE;
    int error = tenon_native_path(path, native);
    if (!error)
        error = tenon_native_open(NULL, native, opening_for(flags), &handle);
    *file = file_of(handle);
    return outcome(error, flags);
}

/* A reparse point that is no link, such as a file in OneDrive, has its bytes only when it is opened
 * through its filter. It may have become a link by then, so what opens must be the same file. */
static int open_through_filter(HANDLE *handle, struct opening how) {
    HANDLE bare = *handle;
    tenon_file_info before, after;
    int error = tenon_native_open(
        bare, L"", (struct opening){.access = how.access, .options = how.options}, handle);
    if (!error && !(error = tenon_file_describe(file_of(bare), &before)))
        error = tenon_file_describe(file_of(*handle), &after);
    NtClose(bare);
    return error ? error : tenon_file_id_equal(before.id, after.id) ? 0 : ELOOP;
}

int tenon_entry_open(tenon_file folder, const char *name, int flags, tenon_file *file) {
    struct opening how = opening_for(flags);
    FILE_ATTRIBUTE_TAG_INFORMATION tag = {0};
    HANDLE handle;
    int error = tenon_native_open_entry(folder, name, how, &handle);
    if (!error && !(flags & TENON_OPEN_NEW))
        error = tenon_native_tag(handle, &tag);
    if (!error && tenon_native_type(tag.FileAttributes, tag.ReparseTag) == TENON_FILE_LINK)
        error = flags & TENON_OPEN_FOLDER ? ENOTDIR : ELOOP;
    else if (!error && (how.access & FILE_APPEND_DATA) &&
             (tag.FileAttributes & FILE_ATTRIBUTE_READONLY))
        error = EACCES; /* as the system says itself, unless it is wine and run by root */
    else if (!error && is_filtered(tag.FileAttributes))
        error = open_through_filter(&handle, how);
    *file = file_of(handle);
    if (error)
        tenon_file_close(file);
    return outcome(error, flags);
}

static int pass_into(HANDLE from, const wchar_t *way, ULONG object_flags, HANDLE *folder) {
    FILE_ATTRIBUTE_TAG_INFORMATION tag;
    struct opening how = {.options = FILE_DIRECTORY_FILE | FILE_OPEN_REPARSE_POINT,
                          .object_flags = object_flags};
    int error = tenon_native_open(from, way, how, folder);
    if (!error && !(error = tenon_native_tag(*folder, &tag)) &&
        tenon_native_type(tag.FileAttributes, tag.ReparseTag) != TENON_FILE_FOLDER)
        error = ELOOP;
    if (error) {
        close_handle(*folder);
        *folder = INVALID_HANDLE_VALUE;
    }
    return error;
}

/* `way` has backslashes, which become NULs on the way down. */
static int pass_by_components(HANDLE from, wchar_t *way, HANDLE *folder) {
    HANDLE above = INVALID_HANDLE_VALUE;
    for (wchar_t *end;; way = end + 1, from = above = *folder) {
        if ((end = wcschr(way, L'\\')))
            *end = L'\0';
        int error = pass_into(from, way, 0, folder);
        close_handle(above);
        if (error || !end)
            return error;
    }
}

static int check_way(const char *path, wchar_t way[WIDE_PATH_MAX]) {
    char name[TENON_NAME_MAX];
    size_t used = 0;
    *way = L'\0';
    for (size_t size; *path && strcmp(path, "."); path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (size >= sizeof name || used + size + 2 > WIDE_PATH_MAX)
            return ENAMETOOLONG;
        memcpy(name, path, size);
        name[size] = '\0';
        if (used)
            way[used++] = L'\\';
        int error = tenon_native_name(name, way + used);
        if (error)
            return error;
        used += wcslen(way + used);
    }
    return 0;
}

static int open_root(const char *path, HANDLE *root) {
    char text[TENON_PATH_MAX];
    wchar_t native[WIDE_PATH_MAX];
    tenon_path_take_root(text, path);
    int error = tenon_native_path(text, native);
    return error ? error
                 : tenon_native_open(NULL, native, (struct opening){.options = FILE_DIRECTORY_FILE},
                                     root);
}

int tenon_folder_open_beneath(tenon_file from, const char *path, tenon_file *folder) {
    wchar_t way[WIDE_PATH_MAX];
    HANDLE root = INVALID_HANDLE_VALUE, opened = INVALID_HANDLE_VALUE;
    size_t root_size = from == TENON_NO_FILE ? tenon_path_root_size(path) : 0;
    int error = from == TENON_NO_FILE && !root_size ? EINVAL : check_way(path + root_size, way);
    if (!error && root_size)
        error = open_root(path, &root);
    if (error || (root_size && !*way)) {
        *folder = file_of(root);
        return error;
    }
    /* On a drive the kernel can walk the whole way, unless it meets any reparse point or is older
     * than the flag. A file server would follow its own junctions without a word. */
    bool on_drive = root_size && path[1] == ':';
    if (!on_drive || pass_into(root, way, OBJ_DONT_REPARSE, &opened))
        error = pass_by_components(root_size ? root : handle_of(from), way, &opened);
    close_handle(root);
    *folder = file_of(opened);
    return error;
}
