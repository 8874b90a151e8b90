/* describe.c - a file's type, size, identity and times. */
#include "native.h"

#include <wctype.h>

/* Windows counts tenths of a microsecond from the year 1601. */
static const int64_t TICKS_IN_SECOND = 10000000, SECONDS_BEFORE_1970 = 11644473600;

static struct timespec time_of(LARGE_INTEGER ticks) {
    return (struct timespec){ticks.QuadPart / TICKS_IN_SECOND - SECONDS_BEFORE_1970,
                             (long)(ticks.QuadPart % TICKS_IN_SECOND * 100)};
}

static LARGE_INTEGER ticks_of(struct timespec time) {
    return (LARGE_INTEGER){.QuadPart = (time.tv_sec + SECONDS_BEFORE_1970) * TICKS_IN_SECOND +
                                       time.tv_nsec / 100};
}

int tenon_native_tag(HANDLE handle, FILE_ATTRIBUTE_TAG_INFORMATION *tag) {
    int error = query_information(handle, FileAttributeTagInformation, tag, sizeof *tag);
    if (!is_unknown_request(error))
        return error;
    FILE_BASIC_INFORMATION basic = {0}; /* FAT has no tags */
    int other = query_information(handle, FileBasicInformation, &basic, sizeof basic);
    *tag = (FILE_ATTRIBUTE_TAG_INFORMATION){basic.FileAttributes, 0};
    return other || !(basic.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) ? other : error;
}

/* Asking for a volume's number can cost more than all the rest, and a call looks at a file several
 * times. Files of two volumes never agree in their ids and in all their times. */
static ULONG volume_of(HANDLE handle, uint64_t inode, const FILE_BASIC_INFORMATION *basic) {
    static SRWLOCK lock = SRWLOCK_INIT;
    static struct known_file {
        int64_t key[4];
        ULONG volume;
    } known[61];
    struct known_file *slot = &known[inode % TENON_COUNT(known)], last;
    struct known_file file = {.key = {(int64_t)inode, basic->CreationTime.QuadPart,
                                      basic->LastWriteTime.QuadPart, basic->ChangeTime.QuadPart}};
    AcquireSRWLockShared(&lock);
    last = *slot;
    ReleaseSRWLockShared(&lock);
    /* No copy keeps the time of the last change, but FAT has none. */
    if (basic->ChangeTime.QuadPart && !memcmp(last.key, file.key, sizeof file.key))
        return last.volume;

    /* This fills in the number even where it has no room for the label. A disk without one is 0. */
    FILE_FS_VOLUME_INFORMATION volume = {0};
    NtQueryVolumeInformationFile(handle, &(IO_STATUS_BLOCK){0}, &volume, sizeof volume,
                                 FileFsVolumeInformation);
    file.volume = volume.VolumeSerialNumber;
    AcquireSRWLockExclusive(&lock);
    *slot = file;
    ReleaseSRWLockExclusive(&lock);
    return file.volume;
}

/* A disk such as WebDAV's gives all its files one of two numbers that mean "none". Each folder
 * would then be taken for the allowed one, so a hash of the path (FNV-1a) stands in. */
static int inode_of(HANDLE handle, uint64_t *inode) {
    int error = query_information(handle, FileInternalInformation, inode, sizeof *inode);
    if (error ? !is_unknown_request(error) : *inode && *inode != UINT64_MAX)
        return error;
    wchar_t path[WIDE_PATH_MAX];
    DWORD count =
        GetFinalPathNameByHandleW(handle, path, WIDE_PATH_MAX, FILE_NAME_OPENED | VOLUME_NAME_NT);
    if (!count || count >= WIDE_PATH_MAX)
        return count ? ENAMETOOLONG : last_errno();
    count -= path[count - 1] == L'\\';
    *inode = 0xcbf29ce484222325;
    for (DWORD i = 0; i < count; i++)
        *inode = (*inode ^ towupper(path[i])) * 0x100000001b3;
    return 0;
}

static int describe(HANDLE handle, tenon_file_info *info) {
    FILE_BASIC_INFORMATION basic;
    FILE_STANDARD_INFORMATION standard;
    FILE_ATTRIBUTE_TAG_INFORMATION tag = {0};
    uint64_t inode;
    int error = query_information(handle, FileBasicInformation, &basic, sizeof basic);
    if (error ||
        (error = query_information(handle, FileStandardInformation, &standard, sizeof standard)) ||
        (error = inode_of(handle, &inode)))
        return error;
    ULONG attributes = basic.FileAttributes;
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && (error = tenon_native_tag(handle, &tag)))
        return error;

    enum tenon_file_type type = tenon_native_type(attributes, tag.ReparseTag);
    *info = (tenon_file_info){.type = type,
                              .mode = type == TENON_FILE_FOLDER ? 0777 /* whatever its attributes */
                                      : attributes & FILE_ATTRIBUTE_READONLY ? 0444
                                                                             : 0666,
                              .links = standard.NumberOfLinks,
                              .size = standard.EndOfFile.QuadPart,
                              .size_on_disk = standard.AllocationSize.QuadPart,
                              .id = {volume_of(handle, inode, &basic), inode},
                              .modified = time_of(basic.LastWriteTime),
                              .accessed = time_of(basic.LastAccessTime)};
    return 0;
}

int tenon_file_describe(tenon_file file, tenon_file_info *info) {
    *info = (tenon_file_info){0};
    DWORD kind = file == TENON_NO_FILE ? FILE_TYPE_UNKNOWN : GetFileType(handle_of(file));
    if (kind == FILE_TYPE_PIPE || kind == FILE_TYPE_CHAR)
        info->type = kind == FILE_TYPE_PIPE ? TENON_FILE_FIFO : TENON_FILE_DEVICE;
    return info->type ? 0 : file == TENON_NO_FILE ? EBADF : describe(handle_of(file), info);
}

int tenon_entry_describe(tenon_file folder, const char *name, tenon_file_info *info) {
    HANDLE entry;
    *info = (tenon_file_info){0};
    int error = tenon_native_open_entry(folder, name, (struct opening){0}, &entry);
    if (!error)
        error = describe(entry, info);
    close_handle(entry);
    return error;
}

int tenon_path_describe(const char *path, tenon_file_info *info) {
    wchar_t native[WIDE_PATH_MAX];
    HANDLE file = INVALID_HANDLE_VALUE;
    *info = (tenon_file_info){0};
    int error = tenon_native_path(path, native);
    if (!error && !(error = tenon_native_open(NULL, native, (struct opening){0}, &file)))
        error = tenon_file_describe(file_of(file), info);
    close_handle(file);
    return error;
}

int tenon_file_describe_natively(tenon_file file, tenon_file_info *info,
                                 tenon_native_info *native) {
    (void)native;
    return tenon_file_describe(file, info);
}

int tenon_entry_describe_natively(tenon_file folder, const char *name, tenon_file_info *info,
                                  tenon_native_info *native) {
    (void)native;
    return tenon_entry_describe(folder, name, info);
}

time_t tenon_entry_birth_time(tenon_file folder, const char *name) {
    HANDLE entry;
    FILE_BASIC_INFORMATION basic = {0};
    if (!tenon_native_open_entry(folder, name, (struct opening){0}, &entry))
        query_information(entry, FileBasicInformation, &basic, sizeof basic);
    close_handle(entry);
    return basic.CreationTime.QuadPart ? time_of(basic.CreationTime).tv_sec : 0;
}

int tenon_entry_set_times(tenon_file folder, const char *name, const tenon_file_info *info) {
    HANDLE entry;
    FILE_BASIC_INFORMATION basic = {.LastAccessTime = ticks_of(info->accessed),
                                    .LastWriteTime = ticks_of(info->modified)};
    int error = tenon_native_open_entry(folder, name,
                                        (struct opening){.access = FILE_WRITE_ATTRIBUTES}, &entry);
    if (!error)
        error = set_information(entry, FileBasicInformation, &basic, sizeof basic);
    close_handle(entry);
    return error;
}
